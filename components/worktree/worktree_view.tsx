// A worktree's page, through its whole life: being set up, being reviewed, and removed.

import { Trash2, Undo2 } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Changes as ChangesData } from "../../protocol/changes.ts";
import { TRASH_DAYS } from "../../protocol/trash.ts";
import type { SetupReport, Worktree } from "../../protocol/worktrees.ts";
import { Changes } from "./changes/changes.tsx";
import { useApi, useLive } from "../client/live.ts";
import { useResource } from "../client/use_resource.ts";
import { restore } from "./trash/restore.ts";
import { Button } from "../ui/button.tsx";
import { Empty } from "../ui/notice.tsx";
import { toastError } from "../ui/toast.tsx";
import { useAction } from "../ui/use_action.ts";
import { Header } from "./header.tsx";
import { Setup } from "./setup.tsx";

export interface WorktreeData {
  worktree: Worktree;
  setup: SetupReport;
  /** Missing if the worktree cannot be read. */
  changes?: ChangesData;
}

export function WorktreeView({ worktree: { id, path }, setup, changes }: WorktreeData): VNode {
  const live = useLive();
  const worktree = live.worktree(id);

  // Whoever watches a task being set up goes on to its session, in place of this page in the history.
  const newest = live.sessions.value.findLast((it) => it.worktreeId === id && it.command === "claude")?.id;
  const atFirst = useRef(newest);
  useEffect(() => {
    if (setup.waitingPrompt !== null && newest && newest !== atFirst.current) location.replace(`/sessions/${newest}`);
  }, [newest]);

  if (!worktree) return <Removed id={id} path={path} />;
  const hasMore = !worktree.setup || worktree.changedFiles > 0 || worktree.ahead > 0;
  return (
    <>
      <Header worktree={worktree} />
      {worktree.setup && <Setup worktree={worktree} initial={setup} />}
      {hasMore && <Changes worktreeId={id} initial={changes} />}
    </>
  );
}

function Removed({ id, path }: { id: string; path: string }): VNode {
  const api = useApi();
  const trash = useResource((api) => api.trash.list(), { topic: "trash" });
  const entry = trash.data?.items.find((it) => it.path === path);
  const bringBack = useAction((trashId: string) =>
    restore(api, trashId).then(
      (restored) => restored.id === id || location.replace(`/worktrees/${restored.id}`),
      toastError,
    )
  );
  const hint = entry ? `It stays in the trash for ${TRASH_DAYS} days, with every file.` : path;
  return (
    <Empty icon={Trash2} title="This worktree was removed" hint={hint}>
      <h1 class="sr-only">Removed worktree</h1>
      {entry && <Button icon={Undo2} busy={bringBack.busy} onClick={() => bringBack.run(entry.id)}>Restore</Button>}
      <Button href="/" variant="primary">Go to the dashboard</Button>
    </Empty>
  );
}
