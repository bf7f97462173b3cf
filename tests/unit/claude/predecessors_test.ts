import assert from "node:assert/strict";
import { outcomeOf } from "../../../core/agents/claude/outcomes.ts";
import { predecessorsOf } from "../../../core/agents/claude/predecessors.ts";
import { Slot } from "../../../core/agents/claude/slot.ts";
import type { Sessions } from "../../../core/terminal/terminal_service.ts";
import { Sandbox } from "../../support/sandbox.ts";

Deno.test("a first prompt whose turn has ended is not left to be sent again", async () => {
  await using sandbox = new Sandbox();
  const context = await sandbox.context();
  const sessions = { list: () => [{ state: { id: "s" } }] } as unknown as Sessions;
  const leftOver = () => predecessorsOf(context, sessions, "c").map(({ opening }) => opening?.prompt);
  await new Slot(context, "identities", "s").set({ claudeSessionId: "c", title: null });
  await new Slot(context, "openings", "s").set({ claudeSessionId: "c", prompt: "Deploy it" });
  assert.deepEqual(leftOver(), ["Deploy it"]);

  await new Slot(context, "outcomes", "s").set({ outcome: outcomeOf("Deployed", false, 1), unread: true });
  assert.deepEqual(leftOver(), [undefined]);
});
