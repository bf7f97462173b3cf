// A real shim, spoken to directly: the messages that later daemons depend on, and ones that make no sense.

import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fc from "fast-check";
import { SessionFiles } from "../../../core/terminal/files.ts";
import { encodePacket, MESSAGE } from "../../../core/terminal/shim/packets.ts";
import { Wire } from "../../../core/terminal/shim/wire.ts";
import { Emitter } from "../../../protocol/emitter.ts";
import { selfCommand } from "../../../core/self.ts";
import { shimOf, ShimSandbox, untilLine } from "../../support/shims.ts";
import { until } from "../../support/until.ts";

/** Returns a function that sends a message, and resolves with the next `count` things that the shim sends. */
function converse(sandbox: ShimSandbox, id: string) {
  const wire = new Wire(new SessionFiles(sandbox.dataDir, id).connect());
  const [heard, changed] = [[], new Emitter()];
  const hear = (item: unknown) => (heard.push(item), changed.emit());
  wire.receive({ message: hear, data: (type, payload) => hear([type, Buffer.from(payload).toString()]) });
  sandbox.defer(() => wire.close());
  return async (message: unknown, count = 1) => {
    wire.send(message);
    await until(() => `${count} in ${JSON.stringify(heard)}`, changed, () => heard.length >= count);
    return heard.splice(0, count);
  };
}

Deno.test("golden conversation with a shim", async () => {
  await using sandbox = await ShimSandbox.open();
  const { state } = await sandbox.run("read -n 1");
  const { id, pid, cwd, createdAt } = state;
  const status = {
    type: "status",
    version: 2,
    shimPid: shimOf(state),
    pid,
    meta: { id, command: "bash", cwd, createdAt },
  };
  const [control, view] = [converse(sandbox, id), converse(sandbox, id)];

  assert.deepEqual(await control({ type: "control" }), [{ ...status, cols: 80, rows: 24, exit: null }]);
  assert.deepEqual(await view({ type: "view", mode: "interactive", cols: 9, rows: 2 }, 2), [
    { type: "resized", cols: 9, rows: 2 },
    [2, "\x1bc\x1b[?25h\x1b[1;1H"],
  ]);
  const blank = { cols: 9, rows: 2, lines: ["", ""], undimmed: ["", ""], cursor: { row: 0, col: 0 } };
  assert.deepEqual(await control({ type: "screen", id: 1 }, 2), [
    { ...status, cols: 9, rows: 2, exit: null },
    { type: "reply", id: 1, result: { ...blank, revision: 1, inputs: 0, title: "", report: null } },
  ]);
  assert.deepEqual(await control({ type: "from a later release", id: 2 }), [{ type: "reply", id: 2, result: null }]);
  assert.deepEqual(await control({ type: "write", id: 3, text: "x", revision: 1, deadline: Date.now() + 60_000 }, 2), [
    { type: "changed" },
    { type: "reply", id: 3, result: true },
  ]);
  assert.deepEqual(await view({ type: "ack", bytes: 14 }), [[1, "x"]]);
  assert.partialDeepStrictEqual(await control({ type: "from a later release" }), [{
    type: "status",
    exit: { code: 0, signal: null, screen: { lines: ["x", ""] }, snapshot: "\x1bcx\x1b[?25h\x1b[1;2H" },
  }]);
});

Deno.test("no nonsense on a shim's socket ends its session", async () => {
  await using sandbox = await ShimSandbox.open();
  const session = await sandbox.run("stty raw -echo; echo ready; sed -n '/finish/q'; printf '\\rfinished'; read");
  await untilLine(session, "ready");

  const value = fc.oneof(fc.jsonValue(), fc.integer({ min: -5, max: 300 }), fc.constantFrom("interactive", 1e99));
  const message = fc.record({
    type: fc.constantFrom("control", "view", "ack", "resize", "fit", "screen", "write", "release", "other"),
    ...Object.fromEntries(["id", "mode", "cols", "rows", "bytes", "text", "revision"].map((key) => [key, value])),
  }, { requiredKeys: ["type"] });
  const opening = fc.constantFrom({ type: "control" }, { type: "view", mode: "interactive", cols: 80, rows: 24 }, {});
  const asPacket = (json: unknown) => encodePacket({ type: MESSAGE, payload: Buffer.from(JSON.stringify(json)) });
  const noise = fc.oneof(
    { arbitrary: fc.oneof(message, fc.jsonValue()).map(asPacket), weight: 6 },
    fc.record({ type: fc.nat(5), payload: fc.uint8Array() }).map(encodePacket),
    fc.uint8Array(),
  );
  for (const [first, rest] of await fc.sample(fc.tuple(opening, fc.array(noise)), { seed: 7317, numRuns: 200 })) {
    const connection = await new SessionFiles(sandbox.dataDir, session.state.id).connect();
    await connection.write(Buffer.concat([asPacket(first), ...rest]));
    await connection.closeWrite();
    await connection.readable.pipeTo(new WritableStream()).catch(() => {});
  }

  await converse(sandbox, session.state.id)({ type: "view", mode: "interactive", cols: 80, rows: 24 });
  await session.write("\nfinish\n");
  await untilLine(session, "finished");
  assert.equal(session.state.status, "running");
});

Deno.test("a shim whose daemon dies before hearing from it leaves no orphan", async () => {
  await using sandbox = await ShimSandbox.open();
  const [deno, ...args] = selfCommand(["shim"]);
  const stdio = { stdin: "piped", stdout: "piped", stderr: "null" } as const;
  const shim = new Deno.Command(deno, { args, cwd: sandbox.home, env: sandbox.env, clearEnv: true, ...stdio }).spawn();
  await shim.stdout.cancel();
  const config = { file: "/bin/cat", argv: ["cat"], cwd: "/", env: {}, cols: 80, rows: 24, socket: "a.sock" };
  await new Blob([JSON.stringify(config)]).stream().pipeTo(shim.stdin);
  assert.equal((await shim.status).code, 1);
  assert.throws(() => Deno.statSync(`${sandbox.home}/a.sock`), Deno.errors.NotFound);
});
