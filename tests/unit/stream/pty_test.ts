// What a program finds in its terminal, how it is typed into, and how it ends.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { MAX_QUEUED_INPUT_BYTES } from "../../../core/terminal/shim/input_queue.ts";
import { shimOf, ShimSandbox, untilGone, untilLine } from "../../support/shims.ts";

Deno.test("a program has a controlling UTF-8 terminal, default signals and no stray descriptor", async () => {
  await using sandbox = await ShimSandbox.open();
  const lines = await sandbox.output(`
    stty size </dev/tty; stty -a | grep -o -- '-*iutf8'
    yes | true; echo "yes got \${PIPESTATUS[0]}"
    for fd in {3..64}; do [ -e /dev/fd/$fd ] && echo "open: $fd"; done; pwd`);
  assert.deepEqual(lines, ["24 80", "iutf8", "yes got 141", sandbox.home]);
});

Deno.test("an exit code is told from a signal, and the last output is kept", async () => {
  await using sandbox = await ShimSandbox.open();
  const [exits, dies] = await Promise.all([sandbox.run("seq 50000; exit 143"), sandbox.run("kill -TERM $$")]);
  assert.partialDeepStrictEqual(await sandbox.untilExited(exits), { exitCode: 143, signal: null, stopped: false });
  assert.partialDeepStrictEqual(await sandbox.untilExited(dies), { exitCode: null, signal: "SIGTERM" });
  assert.equal((await exits.screen()).lines.at(-2), "50000");
  await assert.rejects(exits.write("x"), { code: "exited" });
});

Deno.test("a background job that never stops writing does not delay the exit", async () => {
  await using sandbox = await ShimSandbox.open();
  const session = await sandbox.run("trap '' HUP; yes & read; exit 3");
  const shim = shimOf(session.state);
  await untilLine(session, "y");
  await session.write("\r");
  assert.equal((await sandbox.untilExited(session)).exitCode, 3);
  await untilGone(shim);
});

Deno.test("ending lets a program tidy up, and kills one that stays, or the job that its shell left", async () => {
  await using sandbox = await ShimSandbox.open();
  const tidy = await sandbox.run(
    "trap '' TERM; trap 'echo saved; exit 7' HUP; echo ready; while :; do read -t 1; done",
  );
  const stubborn = await sandbox.run("trap '' HUP TERM; echo ready; read");
  const shell = await sandbox.run(`set -m; bash -c "trap '' HUP TERM; echo \\$\\$; echo ready; exec sleep 600"; :`);
  const screens = await Promise.all([tidy, stubborn, shell].map((session) => untilLine(session, "ready")));

  await Promise.all([tidy.end(), stubborn.end(), shell.end()]);
  assert.partialDeepStrictEqual(tidy.state, { exitCode: 7, stopped: true });
  assert.ok((await tidy.screen()).lines.includes("saved"));
  assert.partialDeepStrictEqual(stubborn.state, { signal: "SIGKILL", stopped: true });
  await untilGone(Number(screens[2].lines[0]));
});

Deno.test("a conditional write is refused after any input or output", async () => {
  await using sandbox = await ShimSandbox.open();
  const session = await sandbox.run(`stty -echo; tty; echo ready; read line; echo "got $line"; read`);
  const first = await untilLine(session, "ready");
  await session.write("a");
  assert.equal(await session.writeIf(first.revision, "X\r"), false);

  const typed = await session.screen();
  assert.deepEqual([typed.lines, typed.inputs], [first.lines, first.inputs + 1]);
  await Deno.writeTextFile(first.lines[0], "news\n");
  assert.equal(await session.writeIf(typed.revision, "Y\r"), false);

  assert.equal(await session.writeIf((await untilLine(session, "news")).revision, "b\r"), true);
  await untilLine(session, "got ab");
});

Deno.test("a 1 MB paste waits for a program that does not read, and then arrives whole", async () => {
  await using sandbox = await ShimSandbox.open();
  const paste = "0123456789".repeat(100_000);
  const session = await sandbox.run(
    "mkfifo gate; stty -icanon -echo; echo ready; read <gate; head -c 1000000 | git hash-object --stdin; read",
  );
  await untilLine(session, "ready");
  await session.write(paste);
  // An Enter would be read long after the screen that it was meant for.
  assert.equal(await session.writeIf((await session.screen()).revision, "\r"), false);

  await Deno.writeTextFile(`${sandbox.home}/gate`, "\n");
  await untilLine(session, createHash("sha1").update(`blob 1000000\0${paste}`).digest("hex"));
});

Deno.test("unread input is bounded, and Ctrl-C gets past it", async () => {
  await using sandbox = await ShimSandbox.open();
  const session = await sandbox.run("stty -icanon -echo; echo ready; exec sleep 600");
  await untilLine(session, "ready");
  await session.write("x".repeat(MAX_QUEUED_INPUT_BYTES));
  await assert.rejects(session.write("x".repeat(1024 * 1024)), { code: "input_full" });
  await session.write("\x03");
  assert.equal((await sandbox.untilExited(session)).signal, "SIGINT");
});
