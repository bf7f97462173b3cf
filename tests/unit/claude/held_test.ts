// When a held request is shown, and when it is handed back to the terminal.

import assert from "node:assert/strict";
import { HeldRequests } from "../../../core/agents/claude/hooks/held.ts";
import { Emitter } from "../../../protocol/emitter.ts";
import { until } from "../../support/until.ts";

const read = (file_path: string) => ({
  hook_event_name: "PermissionRequest",
  session_id: "",
  tool_name: "Read",
  tool_input: { file_path },
});
const OPEN = new AbortController().signal;

Deno.test("a request outlives the end of the wait before its own, but not the end of its own", async () => {
  const changed = new Emitter();
  const held = new HeldRequests(() => changed.emit());
  const reply = held.hold(read("a"), OPEN);
  for (const statusEpoch of ["waiting@1", "busy@2", "waiting@3"]) {
    held.followStatus(statusEpoch, statusEpoch.startsWith("waiting"));
  }
  assert.equal(held.first?.statusEpoch, "waiting@3");

  await until("its release", changed, () => (held.followStatus("busy@4", false), !held.first));
  assert.deepEqual(await reply, {});
});

Deno.test("a request that Claude never waits for is never shown", async () => {
  const held = new HeldRequests(() => assert.equal(held.first, undefined));
  assert.deepEqual(await held.hold(read("a"), OPEN), {});
});

Deno.test("of parallel requests, each leaves when it runs, is replaced on screen, or is hung up on", async () => {
  const held = new HeldRequests(() => {});
  const hangUp = new AbortController();
  const replies = ["a", "b", "c"].map((file) => held.hold(read(file), hangUp.signal));
  const first = () => held.first?.call.input.file_path;
  held.followStatus("waiting@1", true);
  assert.equal(first(), "a");

  held.finish({ ...read("a"), hook_event_name: "PostToolUse" });
  assert.equal(first(), "b");
  for (const shown of ["b", "c"]) held.followScreen(({ input }) => input.file_path === shown);
  assert.equal(first(), "c");
  hangUp.abort();
  assert.deepEqual([first(), await Promise.all(replies)], [undefined, [{}, {}, {}]]);
});

Deno.test("a command that was never drawn is over once the next one is on screen", async () => {
  const held = new HeldRequests(() => {});
  const [first, second] = ["first", "second"].map((command) => {
    const event = { hook_event_name: "PermissionRequest", session_id: "s", tool_name: "Bash", tool_input: { command } };
    return held.hold(event, new AbortController().signal);
  });
  held.followStatus("waiting@1", true);
  held.followScreen(({ input }) => input.command === "second");
  assert.equal(held.first?.call.input.command, "second");
  held.release();
  assert.deepEqual(await Promise.all([first, second]), [{}, {}]);
});
