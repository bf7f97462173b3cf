// A repository, its worktrees, and the sessions on each.

import { GitBranch, GitMerge, House, Plus, Trash2 } from "lucide-preact";
import type { VNode } from "preact";
import type { SessionSummary } from "../../protocol/sessions.ts";
import { branchName, onMachine } from "../../protocol/standing.ts";
import type { Repo, Worktree } from "../../protocol/worktrees.ts";
import { useApi, useLive } from "../client/live.ts";
import { RepoActions } from "../worktree/repos/repo_actions.tsx";
import { worktreeActions } from "../session/actions.ts";
import { openOverlay } from "../shell/open_overlay.ts";
import { IconButton } from "../ui/button.tsx";
import { Card, Section } from "../ui/layout.tsx";
import { Menu } from "../ui/menu.tsx";
import { Notice } from "../ui/notice.tsx";
import { useRemoval } from "../worktree/removal.tsx";
import { ServerRows } from "../worktree/run/server_rows.tsx";
import { SessionRow } from "./session_row.tsx";
import { ConflictLine, WorktreeFacts } from "./worktree_facts.tsx";

export function RepoSection({ repo }: { repo: Repo }): VNode {
  const live = useLive();
  const worktrees = live.worktrees.value.filter(({ repoId }) => repoId === repo.id);
  const sessions = Map.groupBy(live.sessions.value, ({ worktreeId }) => worktreeId);
  const together = worktrees.filter(({ id, check }) => repo.landTogether.includes(id) && check?.state !== "failed");
  const newTask = (): void => openOverlay({ name: "newTask", repoId: repo.id });

  return (
    <Section
      title={
        <>
          <span class="truncate">{onMachine(repo.machine, repo.name, live)}</span>
          <span class="min-w-0 flex-1 truncate text-xs font-normal text-muted max-sm:hidden">
            {live.shortPath(repo.path)}
          </span>
        </>
      }
      actions={
        <>
          <RepoActions repo={repo} />
          <IconButton icon={Plus} label={`Start a task in ${repo.name}`} onClick={newTask} />
        </>
      }
    >
      <Notice>{repo.problem}</Notice>
      {worktrees.length > 0 && (
        <Card>
          {worktrees.map((worktree) => (
            <WorktreeRow key={worktree.id} worktree={worktree} sessions={sessions.get(worktree.id)} />
          ))}
          {together.length > 1 && (
            <p class="flex gap-2 px-3 py-2 text-xs text-muted wrap-anywhere">
              <GitMerge size={16} class="text-accent" />
              Can land together cleanly: {together.map(branchName).join(", ")}
            </p>
          )}
        </Card>
      )}
    </Section>
  );
}

function WorktreeRow({ worktree, sessions = [] }: { worktree: Worktree; sessions?: SessionSummary[] }): VNode {
  const api = useApi();
  const Icon = worktree.main ? House : GitBranch;
  const name = branchName(worktree);
  // One that has ended is worth resuming only until another starts. From then on it is in History.
  const latest = sessions.at(-1);
  const shown = sessions.filter((session) => session.status !== "exited" || session === latest);
  const removal = useRemoval(worktree);
  const remove = !worktree.main && { label: "Remove worktree", icon: Trash2, danger: true, run: removal.run };
  return (
    <div class="py-1">
      <div class="flex items-start px-1.5">
        <a
          href={`/worktrees/${worktree.id}`}
          title={worktree.path}
          class="flex min-h-8 min-w-0 flex-1 items-center rounded-md p-1.5 -outline-offset-2 hover:bg-sunken touch:min-h-11"
        >
          <span class="flex min-w-0 flex-1 gap-2">
            <Icon size={16} class="mt-0.5 text-muted" />
            <span class="flex min-w-0 flex-1 flex-wrap items-center gap-x-3 gap-y-0.5">
              <span class="mr-auto truncate text-sm font-medium">{name}</span>
              <WorktreeFacts worktree={worktree} />
              <ConflictLine worktree={worktree} />
            </span>
          </span>
        </a>
        <Menu label={`Actions for ${name}`} items={[...worktreeActions(api, worktree), remove]} />
        {removal.dialog}
      </div>
      {shown.map((session) => <SessionRow key={session.id} session={session} />)}
      <ServerRows worktree={worktree} class="px-1.5" isIndented />
    </div>
  );
}
