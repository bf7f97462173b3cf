// The backlog on the dashboard: the waiting tasks in their order, and how many agents work at once.

import { ArrowUp, Play } from "lucide-preact";
import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { MAX_AGENTS } from "../../../protocol/backlog.ts";
import { onMachine, worktreePlace } from "../../../protocol/standing.ts";
import type { Worktree } from "../../../protocol/worktrees.ts";
import { useApi, useLive } from "../../client/live.ts";
import { useResource } from "../../client/use_resource.ts";
import { Badge } from "../../ui/badge.tsx";
import { IconButton } from "../../ui/button.tsx";
import { Select } from "../../ui/field.tsx";
import { Card, Section } from "../../ui/layout.tsx";
import { toastError } from "../../ui/toast.tsx";
import { useSteady } from "../../ui/use_steady.ts";
import { WaitingBadge } from "./waiting_badge.tsx";

const USUAL_LIMITS = [1, 2, 3, 4, 5, 6, 8, 12, 16, MAX_AGENTS];

export function BacklogSection({ machine }: { machine?: string }): VNode | null {
  const [live, api] = [useLive(), useApi()];
  const tasks = live.worktrees.value.filter((it) => it.waiting && it.machine === machine).sort((a, b) =>
    a.waiting!.order - b.waiting!.order
  );
  if (tasks.length === 0) return null;
  const moveUp = (index: number) => (): unknown => {
    const order = tasks.map(({ id }) => id).toSpliced(index - 1, 2, tasks[index]!.id, tasks[index - 1]!.id);
    return api.backlog.change({ order }).catch(toastError);
  };
  return (
    <Section
      id={machine ? undefined : "backlog"}
      title={
        <>
          {onMachine(machine, "Backlog", live)} <Badge>{tasks.length}</Badge>
        </>
      }
      actions={<AgentLimit />}
    >
      <Card>
        {tasks.map((it, index) => <TaskRow key={it.id} task={it} onUp={index > 0 ? moveUp(index) : undefined} />)}
      </Card>
    </Section>
  );
}

export function AgentLimit(): VNode {
  const api = useApi();
  const maxAgents = useResource((api) => api.backlog.settings(), { topic: "backlog" }).data?.maxAgents;
  const limits = [...new Set([...USUAL_LIMITS, maxAgents ?? 1])].sort((a, b) => a - b);
  return (
    <label class="flex items-center gap-2 text-sm whitespace-nowrap text-muted">
      Agents at once
      <Select
        class="w-16!"
        disabled={!maxAgents}
        value={maxAgents ?? ""}
        onChange={({ currentTarget }) => api.backlog.change({ maxAgents: +currentTarget.value }).catch(toastError)}
      >
        {limits.map((limit) => <option key={limit} value={limit}>{limit}</option>)}
      </Select>
    </label>
  );
}

function TaskRow({ task, onUp }: { task: Worktree; onUp?(): unknown }): VNode {
  const live = useLive();
  const row = useRef<HTMLDivElement>(null);
  const steady = useSteady(row);
  const place = worktreePlace(task, live);
  return (
    <div ref={row} class={`flex items-center p-1.5 ${steady ? "" : "pointer-events-none"}`}>
      <a
        href={`/worktrees/${task.id}`}
        class="flex min-w-0 flex-1 flex-col gap-0.5 rounded-md px-1.5 py-1 -outline-offset-2 hover:bg-sunken"
      >
        <span class="truncate text-sm font-medium">{task.waiting?.prompt || place}</span>
        <span class="flex flex-wrap items-center gap-x-2.5 gap-y-0.5">
          <span class="truncate text-xs text-muted">{place}</span>
          <WaitingBadge worktree={task} />
        </span>
      </a>
      {onUp && <IconButton icon={ArrowUp} label={`Start ${place} earlier`} onClick={onUp} />}
      <IconButton
        icon={Play}
        label={`Start ${place} now`}
        onClick={() => live.api.backlog.start(task.id).catch(toastError)}
      />
    </div>
  );
}
