// The top of a worktree's page: where it is, and how it stands.

import { ArrowLeft, GitBranch, GitCompareArrows, LoaderCircle, Lock, Pencil, Trash2 } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useInstalledAgents } from "../client/use_agents.ts";
import { branchName, onMachine, standingOf } from "../../protocol/standing.ts";
import type { Worktree } from "../../protocol/worktrees.ts";
import { useApi, useLive } from "../client/live.ts";
import { useAttention } from "../client/use_attention.ts";
import { worktreeActions } from "../session/actions.ts";
import { Badge } from "../ui/badge.tsx";
import { IconButton } from "../ui/button.tsx";
import { Menu } from "../ui/menu.tsx";
import { useModule } from "../ui/text/use_module.ts";
import { TaskCost } from "../usage/task_cost.tsx";
import { BaseForm } from "./base_form.tsx";
import { useEditor } from "./editor/use_editor.tsx";
import { useRemoval } from "./removal.tsx";
import { RunButton, useLinkedRunLog } from "./run/run_button.tsx";
import { ServerRows } from "./run/server_rows.tsx";

const loadRename = (): Promise<typeof import("./rename_form.tsx")> => import("./rename_form.tsx");

export function Header({ worktree, hasRunScript }: { worktree: Worktree; hasRunScript?: boolean }): VNode {
  const api = useApi();
  const { id, repoId, path, branch, base, main, ahead, behind, landed, locked } = worktree;
  const live = useLive();
  const agents = useInstalledAgents(repoId).map(({ id }) => id);
  const removal = useRemoval(worktree);
  const [isChangingBase, setChangingBase] = useState(false);
  const [isRenaming, setRenaming] = useState(false);
  const RenameForm = useModule(loadRename, isRenaming)?.RenameForm;
  const editor = useEditor(worktree);
  const sessions = live.sessions.value.filter((it) => it.worktreeId === id && it.status !== "exited");
  // Coming to review a turn's work counts as having looked at it. A later reply may go unnoticed under the diff.
  const [reviewed] = useState(() => new Map(sessions.map(({ id, outcome }) => [id, outcome?.at])));
  const seen = sessions.filter((it) => standingOf(it) === "finished" && it.outcome?.at === reviewed.get(it.id));
  useAttention({ sessionIds: seen.map((it) => it.id), queue: false, worktreeId: id });
  useLinkedRunLog(id);
  const distance = [ahead > 0 && `${ahead} ahead`, behind > 0 && `${behind} behind`].filter(Boolean).join(", ");

  return (
    <header class="flex flex-col gap-2 border-b bg-surface px-3 py-2">
      <div class="flex items-center gap-1 lg:items-start">
        <IconButton icon={ArrowLeft} label="Dashboard" href="/" class="-ml-2 lg:hidden" />
        <div class="flex min-w-0 flex-1 flex-col gap-0.5">
          <div class="flex items-center gap-2 lg:min-h-8">
            <GitBranch size={16} class="text-muted max-lg:hidden" />
            <h1 class="truncate font-semibold">{branchName(worktree)}</h1>
            {locked !== undefined && <Badge icon={Lock} title={locked}>Locked</Badge>}
            {removal.busy && <Badge icon={LoaderCircle}>Removing…</Badge>}
          </div>
          <p class="flex gap-1.5 text-xs text-muted">
            <a href={`/repos/${repoId}`} class="max-w-32 shrink-0 truncate underline lg:max-w-80 hover:text-ink">
              {onMachine(worktree.machine, live.repo(repoId)?.name ?? "")}
            </a>
            {worktree.name && branch && <span class="truncate">· on {branch}</span>}
            {branch !== base && <span class="truncate">· from {base}</span>}
            {worktree.folder && <span class="truncate">· in {worktree.folder}</span>}
            {distance && !landed && <span class="shrink-0">· {distance}</span>}
            <TaskCost worktreeId={id} before="· " />
            <span class="flex-1 truncate max-sm:hidden" title={path}>· {live.shortPath(path)}</span>
          </p>
        </div>
        {hasRunScript && worktree.setup !== "untrusted" && <RunButton worktree={worktree} />}
        <Menu
          label="Worktree actions"
          items={[
            ...worktreeActions(api, worktree, agents),
            ...editor.items,
            !main && { label: "Rename", icon: Pencil, run: () => setRenaming(true) },
            { label: "Change base", icon: GitCompareArrows, run: () => setChangingBase(true) },
            !main && { label: "Remove worktree", icon: Trash2, danger: true, run: removal.run },
          ]}
        />
      </div>
      <ServerRows worktree={worktree} class="-mt-1 -mb-0.5 -ml-1.5" />
      {isChangingBase && <BaseForm worktree={worktree} onClose={() => setChangingBase(false)} />}
      {isRenaming && RenameForm && <RenameForm worktree={worktree} onClose={() => setRenaming(false)} />}
      {editor.dialog}
      {removal.dialog}
    </header>
  );
}
