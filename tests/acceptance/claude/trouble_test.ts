// Trouble never looks fine: failed turns, retries, kills and shutdowns.

import assert from "node:assert/strict";
import { lastWords, standingOf } from "../../../protocol/standing.ts";
import { PATHS, Rig } from "../../support/claude_rig.ts";

for (const path of PATHS) {
  Deno.test(`by ${path}: an error pauses the queue, Retry repeats the prompt, and a wrong key shows at once`, async () => {
    await using rig = await Rig.start({ path });
    const claude = await rig.claude();
    for (const text of ["do it @400", "tidy up", "then @401"]) await claude.prompt(text);
    const { claudeSessionId, queue, outcome } = await claude.until(({ activity, outcome }) =>
      activity === "idle" && outcome
    );
    assert.deepEqual([outcome!.kind, ...queue.map(({ pausedBy }) => pausedBy)], ["error", "error", "error"]);
    assert.deepEqual(await rig.attention(), ["error"]);

    await rig.daemon.untilRecorded(claudeSessionId, "do it @400");
    await claude.post("retry");
    await claude.until((now) => now.activity === "idle" && now.outcome?.at > outcome!.at && now.queue[0]?.pausedBy);
    assert(rig.model.requests.every(({ prompt }) => prompt.includes("do it")));
    await claude.post("continue");
    await rig.model.request("tidy up");

    assert.match(lastWords(await claude.until((now) => standingOf(now) === "retrying")), /attempt \d+\/10/);
    await claude.prompt("never");
    await claude.post("interrupt", { pause: true });
    assert.equal(standingOf(await claude.until(({ activity }) => activity === "idle")), "paused");
  });
}

Deno.test("a shutdown's SIGTERM cuts a session short, and declining to trust a folder is no crash", async () => {
  await using rig = await Rig.start();
  const declined = await rig.claude({ cwd: rig.sandbox.home });
  await declined.choose(await declined.dialog(), /^No, exit/);
  const ended = await declined.until(({ status }) => status === "exited");
  assert.deepEqual([standingOf(ended), await rig.attention()], ["ended", []]);
  assert.match(lastWords(ended), /^You chose to exit/);

  const claude = await rig.claude({ prompt: "Hello" });
  Deno.kill((await claude.finished("Hello")).pid!, "SIGTERM");
  await claude.until(({ status }) => status === "exited");
  await rig.daemon.restart("SIGTERM");
  assert.deepEqual([standingOf(await claude.get()), await rig.attention()], ["cutShort", ["died"]]);
});

for (const [signal, daemonIs] of [["SIGKILL", "running"], ["SIGTERM", "running"], ["SIGKILL", "stopped"]] as const) {
  Deno.test(`a claude started by hand that gets ${signal} in a turn, with the daemon ${daemonIs}, can be resumed`, async () => {
    await using rig = await Rig.start();
    await rig.byHand("claude 'Think it over @hold'");
    const byHand = await rig.external();
    await rig.model.request("Think it over");
    const { pid, claudeSessionId } = await byHand.until(({ activity, title }) => activity === "busy" && title);
    await rig.daemon.untilRecorded(claudeSessionId, "Think it over");

    if (daemonIs === "stopped") await rig.daemon.stop();
    Deno.kill(pid!, signal);
    if (daemonIs === "stopped") await rig.daemon.start();
    assert.partialDeepStrictEqual(await byHand.until(({ cutShort }) => cutShort), { claudeSessionId, managed: false });
    await rig.daemon.restart("SIGTERM");
    assert.deepEqual(await rig.attention(), ["died"]);

    const resumed = await rig.claude({ resume: claudeSessionId! });
    assert.deepEqual(await rig.attention(), []);
    const oldLink = await rig.daemon.fetch(`/sessions/${byHand.id}`);
    assert.equal(oldLink.headers.get("location"), `/sessions/${resumed.id}`);
  });
}
