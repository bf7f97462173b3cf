import assert from "node:assert/strict";
import { outcomeOf } from "../../../core/sessions/outcomes.ts";
import { predecessorsOf } from "../../../core/sessions/predecessors.ts";
import { SessionRow } from "../../../core/sessions/session_row.ts";
import type { TerminalService } from "../../../core/terminal/terminal_service.ts";
import { Sandbox } from "../../support/sandbox.ts";

Deno.test("a first prompt whose turn has ended is not left to be sent again", async () => {
  await using sandbox = new Sandbox();
  const context = await sandbox.context();
  const sessions = { list: () => [{ state: { id: "s" } }] } as unknown as TerminalService;
  const leftOver = () => predecessorsOf(context, sessions, "c").map(({ opening }) => opening?.prompt);
  await new SessionRow(context, "identities", "s").set({ claudeSessionId: "c", title: null });
  await new SessionRow(context, "openings", "s").set({ claudeSessionId: "c", prompt: "Deploy it" });
  assert.deepEqual(leftOver(), ["Deploy it"]);

  await new SessionRow(context, "outcomes", "s").set({ outcome: outcomeOf("Deployed", false, 1), unread: true });
  assert.deepEqual(leftOver(), [undefined]);
});
