// Orders of events that the real Claude Code produces only by chance.

import { ClaudeDriver } from "../../../core/agents/claude/driver.ts";
import { Emitter } from "../../../protocol/emitter.ts";
import { captured } from "../../support/screens.ts";
import { until } from "../../support/until.ts";

Deno.test("a screen that changes during the first look at a turn is looked at again", async () => {
  const [screenChanged, changed, reported] = [new Emitter(), new Emitter(), new Emitter()];
  const retry = captured("busy-retry-429-45x30.txt");
  const plain = { ...retry, lines: retry.lines.map((line) => /attempt|retrying/i.test(line) ? "" : line) };
  let entry = { sessionId: "one", status: "idle", statusUpdatedAt: 1 };
  let shown = plain;
  function screen() {
    const before = shown;
    if (entry.status === "busy" && shown === plain) (shown = retry, screenChanged.emit());
    return Promise.resolve(before);
  }
  const events = [];
  using driver = new ClaudeDriver(
    { sessionId: "s", terminal: { state: { cwd: "/" }, screen, screenChanged, viewersChanged: new Emitter() } },
    (some) => (events.push(...some), reported.emit()),
    {
      context: { log: { failure: () => (error) => reportError(error) } },
      processes: { changed, claim: () => () => {}, entryOf: () => entry },
      transcripts: { title: async () => {}, latestTurn: () => Promise.resolve([]) },
      statusFiles: { changed: new Emitter(), watch() {}, read() {} },
      savedDialog: { get() {}, async keep() {} },
    },
  );
  await driver.ready;
  entry = { ...entry, status: "busy", statusUpdatedAt: 2 };
  changed.emit();
  await until("the retry", reported, () => events.some(({ retrying }) => retrying?.attempt === 3));
});
