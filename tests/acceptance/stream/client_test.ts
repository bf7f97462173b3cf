// The shared client over a link that drops, or goes dead without closing.

import assert from "node:assert/strict";
import { Client } from "../../../protocol/client.ts";
import { Emitter } from "../../../protocol/emitter.ts";
import type { TestDaemon } from "../../support/daemon.ts";
import { TestForest } from "../../support/forest.ts";
import { TestTerminal } from "../../support/terminal.ts";
import { until } from "../../support/until.ts";
import { shellTest } from "./shell.ts";

/** A client whose messages the test can read, and whose current socket it can silence. */
function tapped(daemon: TestDaemon) {
  const tap = { sent: [], changed: new Emitter(), sockets: 0, silenced: 0 };
  const openSocket = (url: string) => {
    const socket = new WebSocket(url, { headers: { authorization: `Bearer ${daemon.token}` } });
    const [number, send] = [++tap.sockets, socket.send.bind(socket)];
    socket.send = (data) => {
      if (number > tap.silenced) send(data);
      if (typeof data === "string") tap.sent.push(JSON.parse(data));
      tap.changed.emit();
    };
    return socket;
  };
  const client = new Client({ url: daemon.url, openSocket });
  daemon.sandbox.defer(() => client.close());
  const untilLink = (up: boolean) => until(`the link to be ${up}`, client.linkChanged, () => client.connected === up);
  return { client, tap, untilLink };
}

shellTest("nothing is kept for later while offline, and everything asked for comes back", async (daemon, id) => {
  const { client, tap, untilLink } = tapped(daemon);
  let refetches = 0;
  client.subscribe();
  client.watch("setup:quiet", () => refetches++);
  client.attend({ sessionIds: [id], queue: false });
  const terminal = new TestTerminal(client, id);
  await terminal.untilLine("$");

  await daemon.stop("SIGKILL");
  await untilLink(false);
  terminal.run("echo too late");
  terminal.attachment.resize(60, 20);
  await assert.rejects(client.answer(id, { dialogId: "d" }), { code: "unreachable" });
  [tap.sent, refetches] = [[], 0];
  await daemon.start();
  await untilLink(true);

  assert.deepEqual(tap.sent.map(({ type }) => type), ["hello", "attach", "subscribe", "attention", "watch"]);
  assert.equal(refetches, 1);
  terminal.run("stty size");
  await terminal.untilLine("20 60");
  assert.ok(!terminal.lines.join().includes("too late"));
});

shellTest("a probe replaces a socket that only claims to be open, and fails what it swallowed", async (daemon, id) => {
  const { client, tap, untilLink } = tapped(daemon);
  await untilLink(true);
  tap.silenced = tap.sockets;
  const answer = client.answer(id, { dialogId: "d" });
  client.probe();
  await assert.rejects(answer, /Check whether your answer arrived/);
  await untilLink(true);
  assert.equal(tap.sockets, 2);
  await assert.rejects(client.answer(id, { dialogId: "d" }), { status: 409 });
});

shellTest("only what the terminal has processed is acknowledged, to the last byte", async (daemon, id) => {
  const { client, tap } = tapped(daemon);
  const [writes, written] = [[], new Emitter()];
  const write = (bytes, processed) => bytes.length > 0 && (writes.push({ bytes, processed }), written.emit());
  const attachment = client.attach(id, { mode: "interactive", cols: 80, rows: 24, write, resized() {} });
  await until("the snapshot", written, () => writes[0]);
  attachment.input("x");
  await until("more output", written, () => writes[1]);

  writes[0].processed();
  const ack = await until("an ACK", tap.changed, () => tap.sent.find(({ type }) => type === "ack"));
  assert.equal(ack.bytes, writes[0].bytes.length);
});

shellTest("a refused attach, or one given up at once, does not confuse the next", async (daemon, id) => {
  const refused = new TestTerminal(daemon.client, "nobody");
  const abandoned = new TestTerminal(daemon.client, id, { cols: 30 });
  abandoned.attachment.detach();
  const kept = new TestTerminal(daemon.client, id);
  await kept.untilLine("$");
  await until("its own size", kept.changed, () => kept.size[0] === 80);
  assert.deepEqual([refused.failures, abandoned.received], [['There is no session "nobody"'], []]);
});

Deno.test("a client says so when its very first attempt fails", async () => {
  const client = new Client({ url: "http://127.0.0.1:9" });
  const connected = await new Promise((resolve) => client.linkChanged.on(resolve));
  client.close();
  assert.equal(connected, false);
});

Deno.test("a change between fetching a topic and watching it is announced", async () => {
  await using forest = await TestForest.open();
  const heard: string[] = [];
  await forest.remove(await forest.create("work"));
  for (const topic of ["setup:quiet", "trash"] as const) forest.daemon.client.watch(topic, () => heard.push(topic));
  await until("the trash's news", forest.daemon.changed, () => heard.includes("trash"));
  assert(!heard.includes("setup:quiet"));
});
