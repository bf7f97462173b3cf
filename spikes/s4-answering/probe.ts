// What do blind keys do in a permission dialog, and can a hook's late reply reach the next one?

import { setTimeout as delay } from "node:timers/promises";
import { Rig } from "../../tests/support/claude_rig.ts";

const held: ((reply: Response) => void)[] = [];
await using listener = Deno.serve(
  { hostname: "127.0.0.1", port: 0, onListen() {} },
  () => new Promise<Response>((reply) => held.push(reply)),
);
const hook = [{ hooks: [{ type: "command", command: `curl -s --data-binary @- 127.0.0.1:${listener.addr.port}` }] }];
await using rig = await Rig.start({ settings: { hooks: { PermissionRequest: hook } } });
const allow = (): Response =>
  Response.json({ hookSpecificOutput: { hookEventName: "PermissionRequest", decision: { behavior: "allow" } } });
const ran = (file: string): Promise<boolean> => delay(1500).then(() => rig.has(file));

const terminal = await rig.byHand("claude 'Make them @three'");
const screen = await terminal.shows(/❯ 1\. Yes[^]*No/);
console.log("The digit 3 means:", screen.match(/^ +3\. (.*\S)/m)?.[1]);

for (const keys of ["\x1b[B", "\x1b[A", "\x1b[200~a prompt\x1b[201~", "\r"]) await terminal.answer(/Yes/, keys);
console.log("A pasted prompt and Enter approve the command:", await ran("first.txt"));

held[0]?.(allow());
console.log("A late reply to the first request approves the second:", await ran("second.txt"));
held[1]?.(allow());
console.log("Its own reply does:", await ran("second.txt"));
held[2]?.(allow());
