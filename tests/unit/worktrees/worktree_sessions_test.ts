// Which sessions stand in the way of changing a worktree's files.

import assert from "node:assert/strict";
import { WorktreeSessions } from "../../../core/worktrees/worktree_sessions.ts";
import type { Dialog } from "../../../protocol/dialogs.ts";
import type { SessionSummary } from "../../../protocol/sessions.ts";

function updateDuring(kind: Dialog["kind"]): void {
  const session = { worktreeId: "w", command: "claude", activity: "waiting", dialog: { kind } } as SessionSummary;
  const sessions = { list: () => [session], start: () => assert.fail(), end: () => assert.fail() };
  new WorktreeSessions({ sessions, claude: { prompt: () => assert.fail() } }).refuseIfBusy("update", {
    id: "w",
    path: "/w",
  });
}

Deno.test("a permission, a question and a plan are in the middle of a turn, and a menu is not", () => {
  for (const kind of ["permission", "question", "plan"] as const) assert.throws(() => updateDuring(kind), /is busy/);
  assert.doesNotThrow(() => updateDuring("choice"));
});
