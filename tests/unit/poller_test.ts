import assert from "node:assert/strict";
import { install } from "@sinonjs/fake-timers";
import { Poller } from "../../core/forge/poller.ts";
import { Sandbox } from "../support/sandbox.ts";

const MINUTE = 60_000;

Deno.test("GitHub is asked slowly when nobody looks, less after failures, and not at all at a limit", async () => {
  await using sandbox = new Sandbox();
  const context = await sandbox.context();
  const clock = install({ now: 1e12, toFake: ["setTimeout", "clearTimeout", "Date"] });
  using _clock = { [Symbol.dispose]: () => clock.uninstall() };
  const inPlay = new Map<string, number>();
  let [polls, fails] = [0, false];
  using poller = new Poller(context, {
    inPlay: () => inPlay,
    poll: () => (polls++, fails ? Promise.reject(new Error("Offline")) : Promise.resolve()),
  });
  const pollsIn = async (minutes: number) => {
    polls = 0;
    await clock.tickAsync(minutes * MINUTE);
    return polls;
  };

  poller.schedule();
  assert.equal(clock.countTimers(), 0);
  inPlay.set("shop", 0);
  poller.noteChange("shop", { isKnown: true });
  assert.equal(await pollsIn(2), 4);
  await pollsIn(60);
  assert.equal(await pollsIn(60), 12);

  await pollsIn(2.5);
  context.presence.report(poller, { queue: true, sessionIds: [], seen: [] });
  await pollsIn(1);
  assert.equal(await pollsIn(10), 20);
  context.presence.leave(poller);
  assert.equal(await pollsIn(10), 2);
  context.topics.watch("pull_requests", () => {});
  await pollsIn(1);
  assert.equal(await pollsIn(10), 20);

  fails = true;
  await pollsIn(10);
  assert.equal(await pollsIn(60), 12);

  inPlay.set("shop", Date.now() + 30 * MINUTE);
  assert.deepEqual([await pollsIn(29), await pollsIn(1)], [0, 1]);
});
