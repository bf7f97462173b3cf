// What a task in the backlog may wait for.

import type { Worktree } from "../../protocol/worktrees.ts";
import { branchName } from "../../protocol/standing.ts";
import { Refusal } from "../platform/refusal.ts";
import type { WaitingRecord } from "../repos/records.ts";
import type { Dependencies } from "./dependencies.ts";
import { labelOf } from "./worktrees.ts";

/** Refuses a wait that could never end, or whose end would not bring the work. `task` has no id before it is made. */
export function waitFor(
  { worktrees, repos }: Dependencies,
  afterId: string,
  task: Pick<Worktree, "repoId" | "base"> & { id?: string },
): NonNullable<WaitingRecord["after"]> {
  const after = worktrees.get(afterId);
  const refuse = (reason: string): never => {
    throw new Refusal("invalid", `Cannot wait for ${labelOf(after)}: ${reason}`);
  };
  const { refs } = repos.tracker(task.repoId).state;
  const branchOf = (base: string): string => refs.find(base)?.branch ?? base;
  if (after.repoId !== task.repoId) refuse("it belongs to another repository");
  for (let id: string | undefined = afterId; id; id = worktrees.records.get(id)?.waiting?.after?.id) {
    if (id === task.id) refuse("this task would wait for itself");
  }
  if (after.branch === branchOf(after.base)) refuse("it is on its base branch, and never lands");
  if (branchOf(after.base) !== branchOf(task.base)) {
    refuse(`it lands on "${after.base}", and this task starts from "${task.base}"`);
  }
  return { id: afterId, name: branchName(after), hasLanded: false };
}
