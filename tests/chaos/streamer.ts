// Streams output past viewers that stall and drop, and compares their screens with one that was fed directly.

import assert from "node:assert/strict";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { Client } from "../../protocol/client.ts";
import { LAGGING_BYTES } from "../../protocol/flow.ts";
import type { ViewerMode } from "../../protocol/terminal.ts";
import { TestScreen, TestTerminal } from "../support/terminal.ts";
import type { Dice } from "./dice.ts";
import type { Actor, Stage } from "./stage.ts";

export async function streamer(stage: Stage, dice: Dice): Promise<Actor> {
  const { rig, rig: { daemon, sandbox } } = stage;
  const session = await daemon.startSession({ command: "bash", cols: 80, rows: 24 });
  stage.residents.push(session);
  const keyboard = new TestTerminal(daemon.client, session.id);
  keyboard.run(String.raw`mkfifo feed; printf '\ec%s' ready; exec cat feed`);
  await keyboard.untilLine("ready");
  keyboard.attachment.detach();

  // Not node:fs, whose write to a full pipe blocks this process, and with it the viewers that would make room.
  const feed = rig.use(await Deno.open(join(sandbox.home, "feed"), { write: true }));
  // Nor `feed.writable`, which holds small writes back.
  async function pour(bytes: Uint8Array) {
    for (let at = 0; at < bytes.length;) at += await feed.write(bytes.subarray(at));
  }
  const direct = new TestScreen();
  await direct.write("ready");
  const print = (text: string) => Promise.all([pour(new TextEncoder().encode(text)), direct.write(text)]);
  const steady = rig.use(new Viewer(stage, session.id, "interactive"));
  const sleepy = rig.use(new Viewer(stage, session.id, "interactive"));
  let rounds = 0;

  return {
    async round() {
      using passing = new Viewer(stage, session.id, dice.pick(["interactive", "observer"]));
      using dropped = new Viewer(stage, session.id, "interactive");
      const wake = sleepy.stall();
      stage.count("viewers stalled");
      // The first round floods, so that the shim's ring and scrollback are full before its memory is first measured.
      if (rounds++ === 0 || dice.oneIn(25)) await print(words(dice, 2 * LAGGING_BYTES));
      for (let bursts = 1 + dice.below(20); bursts > 0; bursts--) {
        await print(words(dice, dice.below(4000)));
        await delay(dice.below(100));
      }
      dropped[Symbol.dispose]();
      stage.count("viewers dropped");
      const mark = `<round-${rounds}>`;
      await print(mark);
      wake();

      for (const viewer of [steady, sleepy, passing]) {
        const what = () => `${mark} in:\n${viewer.lines.join("\n")}`;
        const seen = await stage.until(
          what,
          () => viewer.lines.join("").includes(mark) && look(viewer),
          viewer.changed,
        );
        assert.deepEqual(seen, look(direct), "A viewer has the wrong screen");
        stage.count("screens compared");
      }
    },
  };
}

/** With no line breaks, a character that is lost or repeated moves everything after it, for good. */
function words(dice: Dice, length: number): string {
  const word = () => `\x1b[3${dice.below(8)}m${dice.pick(["oak", "érable", "yew", "ясень"])}${dice.below(1000)}.`;
  const phrase = Array.from({ length: 7 }, word).join("");
  return phrase.repeat(length / phrase.length + 1);
}

function look({ lines, xterm: { buffer: { active }, cols } }: TestScreen) {
  const colours = lines.map((text, row) => {
    const line = active.getLine(active.baseY + row);
    return Array.from({ length: Math.min(text.length, cols) }, (_, x) => line.getCell(x).getFgColor()).join("");
  });
  return { lines, colours };
}

/** A page of its own, which reconnects as pages do. */
class Viewer extends TestScreen implements Disposable {
  readonly #client: Client;
  readonly #stopProbing: () => void;
  #awake = Promise.resolve();

  constructor(stage: Stage, sessionId: string, mode: ViewerMode) {
    super();
    this.#client = new Client(stage.rig.daemon);
    this.#stopProbing = stage.revived.on(() => this.#client.connected || this.#client.probe());
    this.#client.attach(sessionId, {
      mode,
      cols: 80,
      rows: 24,
      write: (bytes, processed) => this.#awake.then(() => this.xterm.write(bytes, processed)),
      resized: (cols, rows) => this.xterm.resize(cols, rows),
    });
  }

  /** Processes and acknowledges nothing until the function that this returns is called. */
  stall(): () => void {
    const { promise, resolve } = Promise.withResolvers<void>();
    this.#awake = promise;
    return resolve;
  }

  [Symbol.dispose](): void {
    this.#stopProbing();
    this.#client.close();
  }
}
