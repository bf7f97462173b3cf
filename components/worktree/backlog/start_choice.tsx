// When a task starts: now, when a slot is free, or after another task has landed.

import type { VNode } from "preact";
import { branchName } from "../../../protocol/standing.ts";
import type { NewTask } from "../../../protocol/worktrees.ts";
import { useLive } from "../../client/live.ts";
import { Field, Select } from "../../ui/field.tsx";

/** "now", "slot", or a worktree's id. */
export type Start = string;

export function startFields(start: Start): Pick<NewTask, "when" | "after"> {
  return start === "now" ? {} : start === "slot" ? { when: start } : { after: start };
}

interface Props {
  repoId: string;
  /** For a task that is waiting already. */
  ownId?: string;
  value: Start;
  onChange(start: Start): void;
}

export function StartChoice({ repoId, ownId, value, onChange }: Props): VNode {
  const tasks = useLive().worktrees.value.filter((it) =>
    it.repoId === repoId && it.id !== ownId && (it.id === value || !(it.main || it.landed))
  );
  const isGone = !["now", "slot", ...tasks.map(({ id }) => id)].includes(value);
  return (
    <Field label="Start">
      <Select value={value} onChange={({ currentTarget }) => onChange(currentTarget.value)}>
        {!ownId && <option value="now">Now</option>}
        <option value="slot">When a slot is free</option>
        {tasks.map((it) => <option key={it.id} value={it.id}>After {branchName(it)} lands</option>)}
        {isGone && <option value={value}>After a task that was removed</option>}
      </Select>
    </Field>
  );
}
