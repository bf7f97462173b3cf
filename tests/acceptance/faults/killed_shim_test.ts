// A shim that is killed under a running daemon.

import assert from "node:assert/strict";
import { Rig } from "../../support/claude_rig.ts";
import { readLog } from "../../support/log.ts";
import { shimOf, untilGone } from "../../support/shims.ts";

Deno.test("a killed shim cuts one Claude short, the dashboard offers Resume, and the conversation goes on", async () => {
  await using rig = await Rig.start();
  const [victim, bystander] = await Promise.all(
    ["Remember the teapot @bash:touch victim.txt", "Build @bash"].map((prompt) => rig.claude({ prompt })),
  );
  const [lost, open] = await Promise.all([victim.dialog(), bystander.dialog()]);
  const before = await victim.get();
  await rig.daemon.untilRecorded(before.claudeSessionId, "touch victim.txt");

  Deno.kill(shimOf(before), "SIGKILL");
  const after = await victim.until(({ cutShort }) => cutShort);
  assert.partialDeepStrictEqual(after, { status: "exited", dialog: null, claudeSessionId: before.claudeSessionId });
  await assert.rejects(victim.post("answer", { dialogId: lost.id, optionId: "allow" }), { code: "stale_dialog" });
  assert.partialDeepStrictEqual(readLog(rig.sandbox.dataDir), [{ event: "session.cut_short", sessionId: victim.id }]);
  await untilGone(before.pid!);
  assert.match(await (await rig.daemon.fetch("/")).text(), /cut short.*>Resume/is);

  await bystander.choose(open, "allow");
  await bystander.finished();
  const resumed = await rig.claude({ resume: before.claudeSessionId!, prompt: "Go on" });
  await resumed.finished("Go on");
  assert.match((await rig.model.request("Go on")).raw, /Remember the teapot/);
  assert.deepEqual((await rig.daemon.sessions()).map(({ id }) => id), [bystander.id, resumed.id]);
  assert(!rig.has("victim.txt"));
});
