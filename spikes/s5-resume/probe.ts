// Left to itself, does `claude --resume` keep to the conversation's directory, and mind a session that is still live?

import { setTimeout as delay } from "node:timers/promises";
import { Rig } from "../../tests/support/claude_rig.ts";

await using rig = await Rig.start();
const id = crypto.randomUUID();
const first = await rig.byHand(`claude --session-id ${id} 'Go down @cd'`);
await first.shows(/Done\./);
await delay(1000);

const folder = `${rig.sandbox.claudeDir}/projects/${rig.project.replace(/[^a-z0-9]/gi, "-")}`;
const cwds = (await Deno.readTextFile(`${folder}/${id}.jsonl`)).matchAll(/"cwd":"(.*?)"/g);
console.log("Directories in the transcript:", [...new Set(cwds.map(([, cwd]) => cwd?.replace(rig.sandbox.home, "~")))]);

for (const directory of [".", "src"]) {
  const terminal = await rig.byHand(
    `cd ${directory}; claude --resume ${id} 'In ${directory} @bash:pwd'; echo "exit $?"`,
  );
  const ended = await terminal.shows(new RegExp(`In ${directory} @bash:pwd[^']*Done\\.|exit \\d`));
  const cwd = rig.model.requests.findLast(({ prompt }) => prompt.startsWith(`In ${directory}`))?.results[0]?.text;
  const result = ended.match(/exit \d/)?.[0] ?? `runs in ${cwd?.replace(rig.sandbox.home, "~")}`;
  console.log(`Resumed from "${directory}" while the first is live: ${result}`);
}
