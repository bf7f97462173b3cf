// The worktree parts in this process, for faults that cannot be brought about from outside a daemon.

import assert from "node:assert/strict";
import type { Context } from "../../core/context.ts";
import type { Timeouts } from "../../core/git/run.ts";
import type { SessionParts } from "../../core/worktrees/worktree_sessions.ts";
import { openLifecycle, openWorktrees } from "../../core/worktrees/mod.ts";

/** With no sessions, and no way to start one unless `start` is given. */
export async function openParts(
  context: Context,
  { timeouts, start = () => assert.fail() }: { timeouts?: Timeouts; start?: SessionParts["roster"]["start"] } = {},
) {
  const stack = new AsyncDisposableStack();
  const forest = stack.use(await openWorktrees(context, timeouts));
  const roster = { list: () => [], start, end: () => assert.fail() };
  const lifecycle = stack.use(
    await openLifecycle(context, { ...forest, roster, claude: { prompt: () => assert.fail() } }),
  );
  return { ...lifecycle, [Symbol.asyncDispose]: () => stack.disposeAsync() };
}
