// When does each source say that Claude waits, and what does it say when a turn ends without finishing?

import { setTimeout as delay } from "node:timers/promises";
import { Registry } from "../../core/agents/claude/registry.ts";
import { Rig } from "../../tests/support/claude_rig.ts";

const seen: [number, string][] = [];
const note = (what: string): number => seen.push([performance.now(), what]);

await using listener = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
  note(`hook ${(await request.json()).hook_event_name}`);
  return Response.json({});
});
const hook = [{ hooks: [{ type: "command", command: `curl -s --data-binary @- 127.0.0.1:${listener.addr.port}` }] }];
await using rig = await Rig.start({ settings: { hooks: { PermissionRequest: hook, Stop: hook, StopFailure: hook } } });
await Deno.mkdir(`${rig.sandbox.claudeDir}/sessions`);
using registry = new Registry(rig.sandbox.claudeDir);
let status: string | undefined;
registry.changed.on(() => status !== (status = registry.list()[0]?.status) && note(`registry ${status}`));

const terminal = await rig.byHand("claude");
await terminal.shows(/for shortcuts/);
for (const [story, prompt, key] of [["Yes", "@bash x", "1"], ["Esc", "@bash y", "\x1b"], ["API error", "@400 z", ""]]) {
  await delay(1000);
  terminal.type(prompt!);
  await delay(1000);
  seen.length = 0;
  note("Enter");
  terminal.type("\r");
  if (key) {
    await terminal.shows(/❯ 1\. Yes/).then(() => note("screen"));
    await terminal.answer(/❯ 1\. Yes/, key).then(() => note(`key ${story}`));
  }
  await delay(2000);
  console.log(`${story}:`, seen.map(([at, what]) => `${what} ${Math.round(at - seen[0]![0])}`).join(", "));
}
