// The worktree parts in this process, for faults that cannot be brought about from outside a daemon.

import assert from "node:assert/strict";
import type { Context } from "../../core/context.ts";
import type { Timeouts } from "../../core/git/run.ts";
import type { SessionAccess } from "../../core/worktrees/worktree_sessions.ts";
import { openRepoServices, openWorktreeServices } from "../../core/worktrees/mod.ts";

/** With no sessions, and no way to start one unless `start` is given. */
export async function openParts(
  context: Context,
  { timeouts, start = () => assert.fail() }: { timeouts?: Timeouts; start?: SessionAccess["sessions"]["create"] } = {},
) {
  const stack = new AsyncDisposableStack();
  const repoServices = stack.use(await openRepoServices(context, timeouts));
  const sessions = { list: () => [], create: start, end: () => assert.fail(), prompt: () => assert.fail() };
  const services = stack.use(
    await openWorktreeServices(context, { ...repoServices, sessions }),
  );
  return { ...services, [Symbol.asyncDispose]: () => stack.disposeAsync() };
}
