// The WebSocket's handshake and limits, and what it does with messages that it cannot accept.

import assert from "node:assert/strict";
import { MAX_QUEUED_INPUT_BYTES } from "../../../core/terminal/shim/input_queue.ts";
import { encodeFrame, HEADER_BYTES, INPUT, OUTPUT, RESYNC } from "../../../protocol/frames.ts";
import { MAX_CHANNELS, MAX_MESSAGE_BYTES, MAX_TOPICS } from "../../../protocol/limits.ts";
import { RawSocket } from "../../support/socket.ts";
import { until } from "../../support/until.ts";
import { atPrompt, shellTest } from "./shell.ts";

const attach = (sessionId: string, change = {}) => ({
  type: "attach",
  sessionId,
  mode: "observer",
  cols: 80,
  rows: 24,
  ...change,
});
const frame = (type, channel: number, bytes = 1) =>
  encodeFrame({ type, channel, payload: new Uint8Array(bytes).fill(120) });

shellTest("anything but the right hello first gets an error and a close", async (daemon, id) => {
  for (const first of [{ type: "hello", version: 2 }, attach(id), "{", frame(INPUT, 1)]) {
    using socket = await RawSocket.open(daemon, { hello: false });
    assert.equal((await socket.ask(first)).type, "error");
    await until("the close", socket.changed, () => socket.closed);
  }
  using socket = await RawSocket.open(daemon, { hello: false });
  assert.deepEqual(await socket.ask({ type: "hello", version: 1 }), { type: "hello_ok", version: 1 });
  assert.match((await (await daemon.fetch("/ws")).json()).error.message, /not a WebSocket upgrade/);
});

shellTest("attaches are answered in order, and each is followed by a RESYNC that resets", async (daemon, id) => {
  using socket = await RawSocket.open(daemon);
  for (const each of [attach(id, { mode: "interactive", cols: 70 }), attach("nobody"), attach(id)]) socket.send(each);
  assert.deepEqual(await socket.reply(), { type: "attached", sessionId: id, channel: 1, cols: 70, rows: 24 });
  assert.partialDeepStrictEqual(await socket.reply(), { type: "error", code: "not_found", sessionId: "nobody" });
  assert.partialDeepStrictEqual(await socket.reply(), { type: "attached", channel: 2 });
  for (const channel of [1, 2]) {
    const first = await until("a frame", socket.changed, () => socket.frames.find((each) => each.channel === channel));
    assert.deepEqual([first.type, first.payload.subarray(0, 2).toHex()], [RESYNC, "1b63"]);
  }
});

shellTest("a bad message gets an error that says why, and changes nothing", async (daemon, id) => {
  const terminal = await atPrompt(daemon, id);
  using socket = await RawSocket.open(daemon);
  const [observing, typing] = [await socket.attach(id, "observer"), await socket.attach(id)];
  const cases = [
    ["{", /not JSON/],
    ["null", /"type"/],
    [{ type: "shout" }, /"type"/],
    [{ type: "hello", version: 1 }, /first message/],
    [attach(id, { mode: "boss" }), /"mode"/],
    [{ type: "resize", channel: typing, cols: 80.5, rows: 24 }, /"cols"/],
    [{ type: "detach", channel: 99 }, /not attached/],
    [{ type: "ack", channel: typing, bytes: -1 }, /"bytes"/],
    [{ type: "ack", channel: typing, bytes: 1e9 }, /was sent \d+/],
    [{ type: "watch", topics: Array(MAX_TOPICS + 1).fill("history") }, /"topics"/],
    [new Uint8Array(), /only INPUT/],
    [frame(INPUT, typing).subarray(0, 4), /only INPUT/],
    [frame(OUTPUT, typing), /only INPUT/],
    [frame(INPUT, 99), /not attached/],
    [frame(INPUT, observing), /only observes/],
    [frame(INPUT, typing, MAX_MESSAGE_BYTES - HEADER_BYTES + 1), /more than 1048576 bytes/],
  ];
  for (const [message, reason] of cases) assert.match((await socket.ask(message)).message, reason);
  const answer = { sessionId: id, dialogId: "old" };
  for (const optionId of ["yes", 7]) {
    assert.partialDeepStrictEqual(await socket.ask({ type: "answer", ...answer, optionId }), {
      type: "error",
      ...answer,
    });
  }

  socket.type(typing, "echo untouched\r");
  await terminal.untilLine("untouched");
  assert.equal(terminal.lines[0], "$ echo untouched");
});

shellTest("each limit admits its own figure, and refuses the next", async (daemon, id) => {
  using socket = await RawSocket.open(daemon);
  const ping = (bytes: number) => `{"type":"ping","é":1}`.padEnd(bytes - 1);
  assert.equal((await socket.ask(ping(MAX_MESSAGE_BYTES))).type, "pong");
  assert.equal((await socket.ask(ping(MAX_MESSAGE_BYTES + 1))).code, "too_large");

  for (const size of [{ cols: 1 }, { rows: 1 }, { cols: 1001 }, { rows: 501 }]) {
    assert.equal((await socket.ask(attach(id, size))).code, "invalid");
  }
  const { channel } = await socket.ask(attach(id, { mode: "interactive", cols: 1000, rows: 500 }));
  for (const size of [{ cols: 2, rows: 2 }, { cols: 1000, rows: 500 }, { cols: 80, rows: 24 }]) {
    assert.deepEqual(await socket.ask({ type: "resize", channel, ...size }), { type: "resized", channel, ...size });
  }

  for (let count = 1; count < MAX_CHANNELS; count++) await socket.attach(id, "observer");
  assert.equal((await socket.ask(attach(id))).code, "too_many_channels");
  socket.send({ type: "detach", channel });
  assert.partialDeepStrictEqual(await socket.ask(attach(id)), { type: "attached", channel: MAX_CHANNELS + 1 });
});

shellTest(
  "a paste larger than a message is split, and one that nothing reads is refused in the end",
  async (daemon, id) => {
    const terminal = await atPrompt(daemon, id);
    terminal.run("stty -icanon -echo; echo ready; head -c 2500000 | wc -c; sleep 600");
    await terminal.untilLine("ready");
    terminal.attachment.input("é".repeat(1_250_000));
    await terminal.untilLine(/^ *2500000$/);
    assert.deepEqual(terminal.failures, []);

    terminal.attachment.input("x".repeat(MAX_QUEUED_INPUT_BYTES + MAX_MESSAGE_BYTES));
    assert.match(
      await until("a refusal", terminal.changed, () => terminal.failures[0]),
      /has not read what came before/,
    );
    assert.equal((await daemon.sessions())[0].status, "running");
  },
);

shellTest("signing a device out closes its sockets, and no others", async (daemon) => {
  const post = (path: string, body: unknown, headers = {}) =>
    fetch(`${daemon.url}/api/v1/auth/${path}`, {
      method: "POST",
      headers: { "content-type": "application/json", origin: daemon.url, ...headers },
      body: JSON.stringify(body),
    }).then(async (response) => (await response.text(), response));
  const cookie = (await post("login", { token: daemon.token })).headers.get("set-cookie").split(";")[0];
  using device = await RawSocket.open(daemon, { headers: { cookie } });
  using script = await RawSocket.open(daemon);

  await post("logout", {}, { cookie });
  await until("the close", device.changed, () => device.closed);
  assert.equal((await script.ask({ type: "ping" })).type, "pong");
});
