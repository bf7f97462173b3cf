// The trash: removed worktrees, their size, and how long each is kept.

import { Trash2 } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { branchName } from "../../../protocol/standing.ts";
import { TRASH_DAYS, type TrashEntry } from "../../../protocol/trash.ts";
import { useApi } from "../../client/live.ts";
import { useResource } from "../../client/use_resource.ts";
import { Age } from "../../ui/age.tsx";
import { Button, IconButton } from "../../ui/button.tsx";
import { Card, Row } from "../../ui/layout.tsx";
import { Actions, Modal } from "../../ui/modal.tsx";
import { Notice } from "../../ui/notice.tsx";
import { useModule } from "../../ui/text/use_module.ts";
import { toastError } from "../../ui/toast.tsx";
import { useAction } from "../../ui/use_action.ts";
import { count, formatBytes } from "../../ui/words.ts";
import { restore } from "./restore.ts";

const loadDiskUse = (): Promise<typeof import("./disk_use.tsx")> => import("./disk_use.tsx");

export function Trash({ initial }: { initial: TrashEntry[] }): VNode {
  const { data } = useResource((api) => api.trash.list(), { topic: "trash", initial: { items: initial } });
  const entries = data?.items ?? [];
  const total = entries.reduce((sum, { bytes }) => sum + (bytes ?? 0), 0);
  const [showsDiskUse, setShowsDiskUse] = useState(false);
  const DiskUseDialog = useModule(loadDiskUse, showsDiskUse)?.DiskUseDialog;
  return (
    <Card>
      {entries.map((entry) => <Entry key={entry.id} entry={entry} />)}
      <Row>
        <p class="flex-1 text-sm text-muted">
          {entries.length === 0
            ? "The trash is empty."
            : `${formatBytes(total)} in ${count(entries.length, "worktree")}.`} Removed worktrees are kept for{" "}
          {TRASH_DAYS} days.
        </p>
        <Button onClick={() => setShowsDiskUse(true)}>Disk use</Button>
        {showsDiskUse && DiskUseDialog && <DiskUseDialog onClose={() => setShowsDiskUse(false)} />}
      </Row>
    </Card>
  );
}

function Entry({ entry }: { entry: TrashEntry }): VNode {
  const { id, repoName, path, removedAt, bytes, warning } = entry;
  const api = useApi();
  const name = branchName(entry);
  const [asking, setAsking] = useState(false);
  const bringBack = useAction(() => restore(api, id).catch(toastError));
  const purge = useAction(() => api.trash.purge(id));
  return (
    <Row class="gap-1!">
      <div class="min-w-0 flex-1">
        <p class="truncate text-sm font-medium" title={path}>{name}</p>
        <p class="flex flex-wrap gap-x-2 text-xs text-muted">
          <span class="truncate">{repoName}</span>
          {bytes !== null && <span>{formatBytes(bytes)}</span>}
          <Age at={removedAt} />
        </p>
        {warning && <p class="line-clamp-3 text-xs whitespace-pre-wrap text-danger wrap-anywhere">{warning}</p>}
      </div>
      <Button busy={bringBack.busy} onClick={bringBack.run} aria-label={`Restore ${name}`}>Restore</Button>
      <IconButton icon={Trash2} label={`Delete ${name} for good`} onClick={() => setAsking(true)} />
      {asking && (
        <Modal title={`Delete ${name} for good?`} onClose={() => setAsking(false)}>
          <p class="text-sm text-muted">Its uncommitted and ignored files cannot be brought back after this.</p>
          <Notice>{purge.error}</Notice>
          <Actions>
            <Button autofocus onClick={() => setAsking(false)}>Keep it</Button>
            <Button variant="danger" busy={purge.busy} onClick={purge.run}>Delete for good</Button>
          </Actions>
        </Modal>
      )}
    </Row>
  );
}
