// A usage limit across a killed daemon. Claude Code goes on by itself only a minute or more after the reset.

import assert from "node:assert/strict";
import { Rig } from "../../support/claude_rig.ts";
import { promptsOf, untilUsage } from "../../support/limits.ts";
import { until } from "../../support/until.ts";

/** Claude Code has taken up to 80 s. */
const CONTINUATION_MS = 240_000;

Deno.test("two sessions hit a limit, the daemon is killed, and every prompt arrives once and in order", async () => {
  await using rig = await Rig.start({ subscription: true });
  const [apple, pear] = await Promise.all(["Apple @hold", "Pear @hold @bash"].map((prompt) => rig.claude({ prompt })));
  await Promise.all(["Apple", "Pear"].map((name) => rig.model.request(name)));
  for (const text of ["Apple 2 @limit:25", "Apple 3", "Apple 4"]) await apple.prompt(text);
  for (const text of ["Pear 2", "Pear 3"]) await pear.prompt(text);
  rig.model.release();
  const dialog = await pear.dialog();
  await apple.until(({ outcome }) => outcome?.kind === "limit");
  await pear.choose(dialog, "allow");
  const { outcome } = await pear.until(({ outcome }) => outcome?.kind === "limit");
  assert.equal(outcome?.resetsAt, rig.model.subscription.resetsAt);
  assert.deepEqual(await rig.attention(), ["limit"]);

  await rig.daemon.restart("SIGKILL");
  assert.deepEqual(await pear.prompt("Pear 4"), { queued: true });
  assert.deepEqual(await rig.attention(), ["limit"]);
  await untilUsage(rig, ({ limits }) => limits.length === 0);
  await rig.daemon.restart("SIGKILL");

  for (const last of ["Apple 4", "Pear 4"]) {
    await until(last, rig.model.requested, () => rig.model.requests.some((it) => it.prompt === last), CONTINUATION_MS);
  }
  await Promise.all([apple.finished("Apple 4"), pear.finished("Pear 4")]);
  assert.deepEqual(promptsOf(rig, "Apple @hold"), [
    ...["Apple @hold", "Apple 2 @limit:25 (refused)"],
    ...["continue", "Apple 3", "Apple 4"],
  ]);
  assert.deepEqual(promptsOf(rig, "Pear @hold"), [
    ...["Pear @hold @bash", "Pear @hold @bash (refused)"],
    ...["continue", "Pear 2", "Pear 3", "Pear 4"],
  ]);
  const byClaude = rig.model.requests.filter(({ prompt }) => prompt.startsWith("Your claude.ai usage limit"));
  assert.equal(byClaude.length, 2);
});
