// What can be done to a repository as a whole.

import { BrushCleaning, RefreshCw, Settings } from "lucide-preact";
import type { VNode } from "preact";
import type { Cleanup } from "../../../protocol/trash.ts";
import type { Repo } from "../../../protocol/worktrees.ts";
import type { DaemonApi } from "../../client/api.ts";
import { useApi, useLive } from "../../client/live.ts";
import { Button, IconButton } from "../../ui/button.tsx";
import { toast, toastError } from "../../ui/toast.tsx";
import { useAction } from "../../ui/use_action.ts";
import { count } from "../../ui/words.ts";

export function fetchRepo(api: DaemonApi, { id, name }: Repo): Promise<void> {
  return api.repos.fetch(id).then(() => toast(`Fetched ${name}`), toastError);
}

export function cleanUp(api: DaemonApi, { id }: Repo): Promise<void> {
  return api.repos.cleanUp(id).then((cleanup) => report(api, cleanup), toastError);
}

export function RepoActions({ repo }: { repo: Repo }): VNode {
  const api = useApi();
  const { id, name, remote, problem } = repo;
  const hasLanded = useLive().worktrees.value.some(({ repoId, landed, main }) => repoId === id && landed && !main);
  const fetching = useAction(() => fetchRepo(api, repo));
  const cleaning = useAction(() => cleanUp(api, repo));
  return (
    <>
      {hasLanded && (
        <Button
          variant="ghost"
          icon={BrushCleaning}
          busy={cleaning.busy}
          onClick={cleaning.run}
          class="shrink-0"
          title="Remove landed worktrees"
        >
          <span class="max-[22rem]:sr-only">Clean up</span>
        </Button>
      )}
      {remote && !problem && (
        <IconButton icon={RefreshCw} label={`Fetch ${name}`} busy={fetching.busy} onClick={fetching.run} />
      )}
      <IconButton icon={Settings} label={`Settings of ${name}`} href={`/repos/${id}`} />
    </>
  );
}

function report(api: DaemonApi, { removed, kept }: Cleanup): void {
  const reasons = kept.map(({ reason }) => reason);
  if (removed.length === 0) return toastError(reasons.join(". ") || "No worktree has landed");
  const worktrees = count(removed.length, "worktree");
  async function undo(): Promise<void> {
    await Promise.all(removed.map(({ trashId }) => api.trash.restore(trashId)));
    toast(`Restored ${worktrees}`);
  }
  const warnings = new Set(removed.flatMap(({ warning }) => warning ?? []));
  toast([`Removed ${worktrees}`, ...reasons, ...warnings].join(". "), { label: "Undo", run: undo });
}
