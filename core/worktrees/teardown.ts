// The teardown hook, which runs before a worktree goes to the trash.

import type { TeardownReport } from "../../protocol/worktrees.ts";
import { messageOf } from "../platform/refusal.ts";
import { chooseHook, CONFIG_FILE } from "../repos/config.ts";
import type { Dependencies } from "./dependencies.ts";
import { scriptSpec } from "./script_spec.ts";
import type { WorktreeHandle } from "./worktrees.ts";

const WARNING_OUTPUT_CHARS = 2000;

/** A teardown that fails must not make a worktree impossible to remove, so it only yields a warning. */
export async function tearDown(deps: Dependencies, { tracker, worktree }: WorktreeHandle): Promise<string | null> {
  const { scripts } = deps;
  const key = { worktreeId: worktree.id, name: "teardown" } as const;
  // A task in the backlog has had no setup.
  if (worktree.waiting) return null;
  try {
    const hook = await chooseHook(tracker, "teardown");
    if (typeof hook !== "string") return `The teardown hook in ${CONFIG_FILE} is not approved, so it did not run`;
    if (hook === "") return null;
    await scripts.start(key, await scriptSpec(deps, worktree, hook));
  } catch (error) {
    return `No teardown hook ran: ${messageOf(error)}`;
  }
  const failure = await scripts.failureOf(key);
  return failure && `${failure}\n${(await scripts.output(key)).output.slice(-WARNING_OUTPUT_CHARS)}`.trim();
}

export async function teardownReport({ worktrees, scripts }: Dependencies, id: string): Promise<TeardownReport> {
  const key = { worktreeId: worktrees.get(id).id, name: "teardown" } as const;
  return { running: scripts.isRunning(key), ...await scripts.output(key) };
}
