// The sheet of "Land all ready": every finished task with its files, in an order that the user can change.

import { ArrowUp } from "lucide-preact";
import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import type { NewLandings } from "../../../protocol/landings.ts";
import { branchName, onMachine } from "../../../protocol/standing.ts";
import type { WorkSummary } from "../../../protocol/work_summary.ts";
import type { Worktree } from "../../../protocol/worktrees.ts";
import { ChangedFiles } from "../../attention/finished/changed_files.tsx";
import { useLive } from "../../client/live.ts";
import { useResource } from "../../client/use_resource.ts";
import { Button, IconButton } from "../../ui/button.tsx";
import { Choice } from "../../ui/field.tsx";
import { LineCounts } from "../../ui/line_counts.tsx";
import { Actions, Modal } from "../../ui/modal.tsx";
import { Notice } from "../../ui/notice.tsx";
import { submits, useAction } from "../../ui/use_action.ts";
import { count } from "../../ui/words.ts";
import { CheckBadge } from "../checks/check_badge.tsx";
import { FixChoice, MethodChoice, useLandingChoices } from "./choices.tsx";
import { proposeOrder } from "./order.ts";

type How = Pick<NewLandings, "method" | "fix">;

export function LandAllForm({ ready, onClose }: { ready: Worktree[]; onClose(): void }): VNode {
  const live = useLive();
  // Read once: the list, and the work that it shows, are what the user agrees to.
  const [tasks, setTasks] = useState(() => proposeOrder(ready));
  const { data: work, error } = useResource(async (api) =>
    Object.fromEntries(await Promise.all(tasks.map(async ({ id }) => [id, await api.worktrees.summary(id)] as const)))
  );
  const [leftOut, setLeftOut] = useState<string[]>([]);
  const chosen = tasks.filter(({ id }) => !leftOut.includes(id) && (!work || work[id]?.target));
  const hows = useRef(new Map<string, How>()).current;

  const land = useAction(async () => {
    for (const [repoId, all] of Map.groupBy(chosen, ({ repoId }) => repoId)) {
      const versions = Object.fromEntries(all.map(({ id }) => [id, work![id]!.version]));
      await live.api.landings.join(repoId, { worktreeIds: all.map(({ id }) => id), versions, ...hows.get(repoId) });
      setTasks((tasks) => tasks.filter((it) => it.repoId !== repoId));
    }
    onClose();
  });
  const swap = (a: Worktree, b: Worktree): void => setTasks(tasks.map((it) => it === a ? b : it === b ? a : it));
  const toggle = ({ id }: Worktree): void =>
    setLeftOut(leftOut.includes(id) ? leftOut.filter((it) => it !== id) : [...leftOut, id]);

  return (
    <Modal title="Land all ready" onClose={onClose}>
      <form class="flex flex-col gap-3" onSubmit={submits(land.run)}>
        {live.repos.value.map((repo) => {
          const own = tasks.filter(({ repoId }) => repoId === repo.id);
          return own.length > 0 && (
            <section key={repo.id} aria-label={repo.name} class="flex flex-col gap-1">
              <h3 class="text-sm font-medium">{onMachine(repo.machine, repo.name)}</h3>
              <ol class="divide-y rounded-lg border">
                {own.map((task, index) => (
                  <TaskRow
                    key={task.id}
                    task={task}
                    work={work?.[task.id]}
                    isChosen={chosen.includes(task)}
                    before={own.slice(0, index).filter((it) => chosen.includes(it))}
                    onToggle={() => toggle(task)}
                    onUp={index > 0 ? () => swap(task, own[index - 1]!) : undefined}
                  />
                ))}
              </ol>
              <RepoChoices repoId={repo.id} hows={hows} />
            </section>
          );
        })}
        <div class="sticky bottom-0 -mx-4 -mb-4 flex flex-col gap-2 border-t bg-surface px-4 py-3">
          <Notice>{land.error ?? error}</Notice>
          <Actions>
            <Button type="submit" variant="primary" busy={land.busy} disabled={!work || chosen.length === 0}>
              Land {count(chosen.length, "task")}
            </Button>
          </Actions>
        </div>
      </form>
    </Modal>
  );
}

interface RowProps {
  task: Worktree;
  work?: WorkSummary;
  isChosen: boolean;
  /** Those that land before it. */
  before: Worktree[];
  onToggle(): void;
  onUp?(): void;
}

function TaskRow({ task, work, isChosen, before, onToggle, onUp }: RowProps): VNode {
  const name = branchName(task);
  // A check may end, or a conflict be found, while the sheet is open.
  const { check, conflicts } = useLive().worktree(task.id) ?? task;
  const rivals = conflicts.flatMap(({ worktreeId, ref = task.base }) =>
    worktreeId ? before.filter(({ id }) => id === worktreeId).map(branchName) : [ref]
  );
  const comments = work ? work.comments.length + work.sentComments.length : 0;
  return (
    <li class="flex flex-col pb-2 pl-3">
      <div class="flex items-center gap-2 pr-1">
        <Choice class="min-w-0 flex-1 font-medium wrap-anywhere" checked={isChosen} onChange={onToggle}>{name}</Choice>
        <CheckBadge check={check} />
        <IconButton
          icon={ArrowUp}
          label={`Land ${name} earlier`}
          class="disabled:invisible"
          disabled={!onUp}
          onClick={onUp}
        />
      </div>
      <details open={work && work.flags.length > 0} class="pr-3 pl-6.5 text-xs text-muted">
        <summary class="cursor-pointer tabular-nums *:inline-flex open:mb-1">
          {count(work?.fileCount ?? task.fileCount, "file")} on {work?.target ?? task.base}{" "}
          <LineCounts added={task.added} removed={task.removed} />
          {comments > 0 && ` · ${count(comments, "open comment")}`}
        </summary>
        <div class="mt-1.5 text-ink">{work && <ChangedFiles worktreeId={task.id} work={work} />}</div>
      </details>
      {isChosen && rivals.length > 0 && (
        <p class="mt-1 pr-3 pl-6.5 text-xs text-danger wrap-anywhere">
          It conflicts with {rivals.join(", ")}, and will step aside.
        </p>
      )}
    </li>
  );
}

function RepoChoices({ repoId, hows }: { repoId: string; hows: Map<string, How> }): VNode {
  const choices = useLandingChoices(repoId);
  hows.set(repoId, { method: choices.method, fix: choices.fix });
  return (
    <>
      <details class="text-sm">
        <summary class="cursor-pointer py-1.5 text-muted touch:py-3">Method: {choices.method}</summary>
        <MethodChoice {...choices} name={`method-${repoId}`} />
      </details>
      <FixChoice {...choices} repo={useLive().repo(repoId)} />
    </>
  );
}
