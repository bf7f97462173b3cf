// Reading and changing a task while it waits.

import type { TaskChange } from "../../protocol/backlog.ts";
import type { WaitingRecord, WorktreeRecord } from "../repos/records.ts";
import { cleanPrompt } from "../sessions/prompt_text.ts";
import type { Dependencies } from "../worktrees/dependencies.ts";
import { refuse } from "../worktrees/refuse.ts";
import { waitFor } from "../worktrees/waiting.ts";
import { labelOf } from "../worktrees/worktrees.ts";
import type { Backlog } from "./backlog.ts";

type Services = Dependencies & { backlog: Backlog };

export function readTask(services: Services, id: string): Required<TaskChange> {
  const { task, waiting } = waitingRecord(services, id, "read");
  return { prompt: task?.prompt ?? "", after: waiting.after?.id ?? null };
}

/** A task whose start has failed is tried again. */
export async function changeTask(services: Services, id: string, change: TaskChange): Promise<void> {
  const { worktrees, backlog } = services;
  const { task, waiting } = waitingRecord(services, id, "change");
  const isSame = change.after === undefined || change.after === waiting.after?.id;
  const after = isSame ? waiting.after : change.after ? waitFor(services, change.after, worktrees.get(id)) : undefined;
  const prompt = change.prompt === undefined ? task?.prompt : cleanPrompt(change.prompt) || undefined;
  await worktrees.amend(id, { task: { ...task, prompt }, waiting: { order: waiting.order, after } });
  backlog.reconsider();
}

function waitingRecord(
  { worktrees, backlog }: Services,
  id: string,
  verb: string,
): WorktreeRecord & { waiting: WaitingRecord } {
  const [worktree, record] = [worktrees.get(id), worktrees.records.get(id)];
  if (record?.waiting && !backlog.isStarting(id)) return { ...record, waiting: record.waiting };
  return refuse(`${verb} the task of ${labelOf(worktree)}`, "it is not waiting any more", "not_waiting");
}
