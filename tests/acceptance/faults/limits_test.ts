// Every limit, at its figure, one over and far over, against a daemon with capped memory and time.

import assert from "node:assert/strict";
import { join } from "node:path";
import { encodeFrame, HEADER_BYTES, INPUT } from "../../../protocol/frames.ts";
import * as limits from "../../../protocol/limits.ts";
import type { TestDaemon } from "../../support/daemon.ts";
import { HAS_PROC } from "../../support/processes.ts";
import { RawSocket } from "../../support/socket.ts";
import { TestTerminal } from "../../support/terminal.ts";
import { until } from "../../support/until.ts";
import { atPrompt } from "../stream/shell.ts";
import { CAP_MIB, CAPPED, cappedTest } from "./capped.ts";
import { rigWith } from "./rig.ts";

const MiB = 2 ** 20;

/** A body that declares no length, and would not fit under the cap. */
function flood(): ReadableStream<Uint8Array> {
  return ReadableStream.from(Array(2 * CAP_MIB).fill(new Uint8Array(MiB).fill(0x20)));
}

async function statusOf(daemon: TestDaemon, path: string, body: BodyInit): Promise<number> {
  const response = await daemon.fetch(`/api/v1${path}`, { method: "POST", body });
  await response.body?.cancel();
  return response.status;
}

const BODIES = [
  { name: "a JSON body", path: "/sessions", start: '{"command":"bash"}', limit: limits.MAX_MESSAGE_BYTES },
  { name: "an image", path: "/images", start: "GIF89a", limit: limits.MAX_IMAGE_BYTES },
];
for (const { name, path, start, limit } of BODIES) {
  cappedTest(name, async (daemon) => {
    for (const wrap of [(text: string) => text, (text: string) => new Blob([text]).stream()]) {
      assert.equal(await statusOf(daemon, path, wrap(start.padEnd(limit))), 201);
      assert.equal(await statusOf(daemon, path, wrap(start.padEnd(limit + 1))), 413);
    }
    assert.equal(await statusOf(daemon, path, flood()), 413);
  });
}

cappedTest("a hook's payload", async ({ sandbox }) => {
  const hook = async (bytes: number) => {
    const payload = `${'{"hook_event_name":"Stop","session_id":"none","last_assistant_message":"'.padEnd(bytes - 2)}"}`;
    const stdio = { stdin: "piped", stdout: "piped", stderr: "piped" } as const;
    const child = new Deno.Command(join(sandbox.dataDir, "hook"), { env: sandbox.env, clearEnv: true, ...stdio })
      .spawn();
    const [{ code, stdout, stderr }] = await Promise.all([
      child.output(),
      new Blob([payload]).stream().pipeTo(child.stdin),
    ]);
    return [code, await new Blob([stdout, stderr]).text()];
  };
  assert.deepEqual(await hook(limits.MAX_HOOK_PAYLOAD_BYTES + 1), [0, ""], "silence leaves it to the terminal");
  assert.deepEqual(await hook(limits.MAX_HOOK_PAYLOAD_BYTES), [0, "{}"]);
});

cappedTest("a WebSocket message", async (daemon) => {
  const { id } = await daemon.startSession({ command: "bash" });
  const terminal = await atPrompt(daemon, id);
  const most = limits.MAX_MESSAGE_BYTES - HEADER_BYTES;
  terminal.run(`stty -icanon -echo; echo ready; head -c ${most} | wc -c`);
  await terminal.untilLine("ready");

  using socket = await RawSocket.open(daemon);
  const channel = await socket.attach(id);
  const input = (bytes: number) => encodeFrame({ type: INPUT, channel, payload: new Uint8Array(bytes).fill(0x78) });
  for (const bytes of [most + 1, 32 * MiB]) assert.equal((await socket.ask(input(bytes))).code, "too_large");
  socket.send(input(most));
  await terminal.untilLine(String(most));
  assert.equal((await socket.ask("[".repeat(limits.MAX_MESSAGE_BYTES))).code, "invalid");
});

Deno.test("a prompt", { ignore: !HAS_PROC }, async () => {
  await using rig = await rigWith(() => CAPPED);
  const claude = await rig.claude({ prompt: "Build @bash" });
  await claude.dialog();
  // Bytes count, not characters, and a quotation mark is twice as long once it is JSON.
  for (const character of ["é", '"']) {
    const text = character.repeat(limits.MAX_PROMPT_BYTES / new Blob([character]).size);
    await assert.rejects(claude.prompt(`${text}x`), { status: 413, message: /256 KiB/ });
    await claude.prompt(text);
    const [queued] = (await claude.get()).queue;
    assert(queued.text === text);
    await rig.daemon.api.delete(`/sessions/${claude.id}/prompts/${queued.id}`);
  }
});

cappedTest("a terminal's size", async (daemon) => {
  const { MIN_COLS, MIN_ROWS, MAX_COLS, MAX_ROWS } = limits;
  for (const size of [{ cols: MIN_COLS - 1 }, { rows: MIN_ROWS - 1 }, { cols: MAX_COLS + 1 }, { rows: MAX_ROWS + 1 }]) {
    await assert.rejects(daemon.startSession({ command: "bash", ...size }), { status: 400 });
  }
  const [smallest, largest] = [{ cols: MIN_COLS, rows: MIN_ROWS }, { cols: MAX_COLS, rows: MAX_ROWS }];
  const { id } = await daemon.startSession({ command: "bash", ...largest });
  const terminal = await atPrompt(daemon, id, largest);
  terminal.run(`head -c ${4 * MAX_COLS * MAX_ROWS} /dev/zero | tr '\\0' x; echo; stty size`);
  await terminal.untilLine(`${MAX_ROWS} ${MAX_COLS}`);

  // Rewrapping those full lines to the narrowest terminal is the most work that a size can cause.
  terminal.attachment.detach();
  const narrow = new TestTerminal(daemon.client, id, smallest);
  await until("a snapshot", narrow.changed, () => narrow.received.length > 0);
  narrow.run("exit $(stty size | tr -d ' ')");
  const { exitCode } = await daemon.untilSession(id, ({ status }) => status === "exited");
  assert.equal(exitCode, Number(`${MIN_ROWS}${MIN_COLS}`));
});

cappedTest("live sessions, and channels on one connection", async (daemon) => {
  const start = () => daemon.startSession({ command: "bash" });
  const sessions = [];
  while (sessions.length < limits.MAX_LIVE_SESSIONS) sessions.push(...await Promise.all([start(), start()]));
  await assert.rejects(start(), { status: 409, code: "too_many_sessions" });

  using socket = await RawSocket.open(daemon);
  for (let count = 0; count < limits.MAX_CHANNELS; count++) await socket.attach(sessions[count % sessions.length].id);
  const oneMore = { type: "attach", sessionId: sessions[0].id, mode: "observer", cols: 80, rows: 24 };
  assert.equal((await socket.ask(oneMore)).code, "too_many_channels");

  await daemon.api.delete(`/sessions/${sessions[0].id}`);
  assert.equal((await start()).status, "running");
});
