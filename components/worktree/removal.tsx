// Removing a worktree. It asks only when the daemon says that something is in the way, and offers Undo either way.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { ApiError } from "../../protocol/rest.ts";
import { branchName } from "../../protocol/standing.ts";
import { TRASH_DAYS } from "../../protocol/trash.ts";
import type { Worktree } from "../../protocol/worktrees.ts";
import type { DaemonApi } from "../client/api.ts";
import { useApi } from "../client/live.ts";
import { restore } from "./trash/restore.ts";
import { Button } from "../ui/button.tsx";
import { Actions, Modal } from "../ui/modal.tsx";
import { Notice } from "../ui/notice.tsx";
import { toast, toastError } from "../ui/toast.tsx";
import { useAction } from "../ui/use_action.ts";

export async function removeWorktree(api: DaemonApi, worktree: Worktree, force = false): Promise<void> {
  const { trashId, warning } = await api.worktrees.remove(worktree.id, { force, endIdle: true });
  const undo = { label: "Undo", run: () => restore(api, trashId) };
  toast(`Removed ${branchName(worktree)}${warning ? `. ${warning}` : ""}`, undo);
}

/** The caller renders `dialog`. */
export function useRemoval(worktree: Worktree): { run(): void; busy: boolean; dialog: VNode | null } {
  const api = useApi();
  const [obstacle, setObstacle] = useState<ApiError | null>(null);
  const remove = useAction(async ({ force = false, unlock = false }) => {
    try {
      if (unlock) await api.worktrees.unlock(worktree.id);
      await removeWorktree(api, worktree, force);
      setObstacle(null);
    } catch (error) {
      if (error instanceof ApiError) setObstacle(error);
      else toastError(error);
    }
  });

  const close = (): void => setObstacle(null);
  const way = {
    needs_force: ["Remove anyway", { force: true }],
    locked: ["Unlock and remove", { unlock: true }],
  } as const;
  const [label, options] = obstacle && obstacle.code in way ? way[obstacle.code as keyof typeof way] : [];
  const dialog = obstacle && (
    <Modal title={`Remove ${branchName(worktree)}?`} onClose={close}>
      {options
        ? <Notice tone="attention">{obstacle.message.replace(/^Cannot remove ".*?": it /, "It ")}</Notice>
        : <Notice>{obstacle.message}</Notice>}
      {options && (
        <p class="text-sm text-muted">
          Its sessions end. Every file and commit stays in the trash for {TRASH_DAYS} days, and can be restored.
        </p>
      )}
      <Actions>
        <Button autofocus onClick={close}>Keep it</Button>
        {options && <Button variant="danger" busy={remove.busy} onClick={() => remove.run(options)}>{label}</Button>}
      </Actions>
    </Modal>
  );
  return { run: () => void remove.run({}), busy: remove.busy, dialog };
}
