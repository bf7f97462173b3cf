// What a link to a removed worktree shows: what it was, and the way to get it back.

import { Trash2, Undo2 } from "lucide-preact";
import type { VNode } from "preact";
import { branchName } from "../../protocol/standing.ts";
import { type RemovedWorktree, TRASH_DAYS } from "../../protocol/trash.ts";
import { useApi, useLive } from "../client/live.ts";
import { useResource } from "../client/use_resource.ts";
import { navigate } from "../shell/navigate.ts";
import { Button } from "../ui/button.tsx";
import { Empty } from "../ui/notice.tsx";
import { toastError } from "../ui/toast.tsx";
import { useAction } from "../ui/use_action.ts";
import { count } from "../ui/words.ts";
import { restore } from "./trash/restore.ts";

const DAY_MS = 24 * 3600_000;
const UNKNOWN = "It was removed outside Arboretum, its folder is missing, or its repository was forgotten. " +
  "Its conversations are still in History.";

export function Removed({ id, initial }: { id: string; initial?: RemovedWorktree }): VNode {
  const api = useApi();
  const { data: removal } = useResource((api) => api.worktrees.removal(id), { key: id, topic: "trash", initial });
  const restored = useLive().worktree(removal?.restoredAs ?? null);
  const bringBack = useAction((trashId: string) =>
    restore(api, trashId).then((it) => it.id === id || navigate(`/worktrees/${it.id}`, { replace: true }), toastError)
  );

  const trashId = removal?.trashId;
  const title = removal
    ? `The worktree “${branchName(removal)}” was removed from ${removal.repoName}`
    : "This worktree is gone";
  const hint = restored ? `It has been restored as ${branchName(restored)}.` : removal ? hintFor(removal) : UNKNOWN;
  return (
    <Empty icon={Trash2} title={title} hint={hint}>
      <h1 class="sr-only">Removed worktree</h1>
      {restored && <Button href={`/worktrees/${restored.id}`}>Open it</Button>}
      {trashId && <Button icon={Undo2} busy={bringBack.busy} onClick={() => bringBack.run(trashId)}>Restore</Button>}
      {!trashId && !restored && <Button href="/history">Open History</Button>}
      <Button href="/" variant="primary">Go to the dashboard</Button>
    </Empty>
  );
}

function hintFor({ trashId, restoredAs, removedAt }: RemovedWorktree): string {
  if (restoredAs) return "It was restored later, and is gone again. Look for it in the trash, in Settings.";
  if (!trashId) return "It has been deleted from the trash. Its conversations are still in History.";
  const daysLeft = Math.max(1, Math.round(TRASH_DAYS - (Date.now() - removedAt) / DAY_MS));
  return `It stays in the trash for ${count(daysLeft, "more day")}, with every file.`;
}
