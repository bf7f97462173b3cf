// Several viewers of one terminal: who sets its pace, who sets its size, and who answers its queries.

import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { LAGGING_BYTES, WINDOW_BYTES } from "../../../protocol/flow.ts";
import { OUTPUT, RESYNC } from "../../../protocol/frames.ts";
import { MAX_MESSAGE_BYTES } from "../../../protocol/limits.ts";
import { RawSocket } from "../../support/socket.ts";
import { TestScreen } from "../../support/terminal.ts";
import { until } from "../../support/until.ts";
import { atPrompt, shellTest } from "./shell.ts";

const FLOOD = "seq 500000";

shellTest("a stalled observer slows nobody, and is resynchronised when it catches up", async (daemon, id) => {
  const terminal = await atPrompt(daemon, id);
  using observer = await RawSocket.open(daemon);
  const channel = await observer.attach(id, "observer");
  terminal.run(`${FLOOD}; PS1=over`);
  await terminal.untilLine("over");

  const everyLine = Array.from({ length: 500_000 }, (_, index) => `${index + 1}\r\n`).join("");
  assert.ok(everyLine.length > LAGGING_BYTES + WINDOW_BYTES);
  assert.ok(Buffer.concat(terminal.received).includes(everyLine), "the interactive viewer got every byte");
  await until("a full window", observer.changed, () => observer.received >= WINDOW_BYTES);
  assert.equal(observer.received, WINDOW_BYTES);

  const missed = observer.frames.length;
  observer.send({ type: "ack", channel, bytes: observer.received });
  assert.equal((await until("a frame", observer.changed, () => observer.frames[missed])).type, RESYNC);
  const screen = new TestScreen();
  await screen.write(Buffer.concat(observer.frames.map(({ payload }) => payload)));
  assert.deepEqual(await screen.state(), await terminal.state());
});

shellTest("a sole viewer that never acknowledges pauses the program, but not for ever", async (daemon, id) => {
  const observer = await atPrompt(daemon, id, { mode: "observer" });
  using stalled = await RawSocket.open(daemon);
  stalled.type(await stalled.attach(id), `SECONDS=0; ${FLOOD}; echo "took $SECONDS"\r`);
  const seconds = Number((await observer.untilLine(/^took \d+$/)).slice(5));
  assert.ok(seconds >= 5, `the program was held back, and yet took ${seconds} s`);
  assert.ok(stalled.received <= WINDOW_BYTES);
});

shellTest("a terminal query gets one answer, with two viewers", async (daemon, id) => {
  const viewers = [(await atPrompt(daemon, id)).wireUp(), (await atPrompt(daemon, id)).wireUp()];
  const script = String.raw`stty -icanon -echo; printf '\e[c\e[>c\e[5n\e[?7$p\eP$qm\e\\'; echo asked
    read -r -d . first; read -r -d . second; echo "got $first$second" | tr -d '\033\\'`;
  await Deno.writeTextFile(join(daemon.sandbox.home, "ask"), script);
  viewers[0].run("bash ask");
  for (const viewer of viewers) {
    await viewer.untilLine("asked");
    // Whatever a viewer answered is ahead of its own next key.
    viewer.attachment.input(".");
  }
  assert.equal(await viewers[0].untilLine(/^got /), "got [?1;2c[>0;276;0c[0n[?7;1$yP1$r0m");
});

shellTest("the size follows the last interactive viewer that typed", async (daemon, id) => {
  const desk = await atPrompt(daemon, id, { cols: 100, rows: 30 });
  const phone = await atPrompt(daemon, id, { cols: 40, rows: 20 });
  const observer = await atPrompt(daemon, id, { mode: "observer", cols: 10, rows: 10 });
  const everyoneHas = (cols: number, rows: number, viewers = [desk, phone, observer]) =>
    Promise.all(
      viewers.map((each) => until(`${cols}x${rows}`, each.changed, () => `${each.size}` === `${cols},${rows}`)),
    );
  await everyoneHas(100, 30);

  desk.run(`stty -icanon -echo; echo ready; read -n 3; echo "looked $(stty size)"; stty sane`);
  await desk.untilLine("ready");
  phone.attachment.resize(45, 25);
  phone.attachment.input("\x1b[I");
  assert.equal(await desk.untilLine(/^looked/), "looked 30 100");

  phone.run(`echo "typed $(stty size)"`);
  assert.match(await phone.untilLine(/typed \d/), /typed 25 45$/);
  await everyoneHas(45, 25);
  desk.attachment.fit();
  await everyoneHas(100, 30);
  desk.attachment.resize(90, 28);
  await everyoneHas(90, 28);
  desk.attachment.detach();
  await everyoneHas(45, 25, [phone, observer]);
});

shellTest("a snapshot larger than a message goes on in OUTPUT frames", async (daemon, id) => {
  const size = { cols: 1000, rows: 100 };
  const cells = Array.from({ length: 99_000 }, (_, index) => `\x1b[38;2;${index % 251};100;200m#`).join("");
  await Deno.writeTextFile(join(daemon.sandbox.home, "picture"), cells);
  const terminal = await atPrompt(daemon, id, size);
  terminal.run("cat picture; echo; PS1=over");
  await terminal.untilLine("over");

  using late = await RawSocket.open(daemon);
  await late.attach(id, "observer");
  await until("the whole snapshot", late.changed, () => Buffer.from(late.frames.at(-1).payload).includes("[100;5H"));
  assert.deepEqual(late.frames.map(({ type }) => type), [RESYNC, OUTPUT]);
  assert.equal(late.frames[0].payload.length + 5, MAX_MESSAGE_BYTES);
  const screen = new TestScreen(size);
  await screen.write(Buffer.concat(late.frames.map(({ payload }) => payload)));
  assert.deepEqual(await screen.state(), await terminal.state());
});
