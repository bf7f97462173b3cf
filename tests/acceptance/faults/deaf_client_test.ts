// A client that stops reading its socket, as a suspended process does.

import assert from "node:assert/strict";
import { readLog } from "../../support/log.ts";
import { descriptors, mebibytes, TICKS } from "../../support/processes.ts";
import { until } from "../../support/until.ts";
import { atPrompt } from "../stream/shell.ts";
import { cappedTest } from "./capped.ts";
import { DeafSocket } from "./deaf_socket.ts";

cappedTest("it holds up no other viewer of a flood, and leaves nothing behind when it goes", async (daemon) => {
  const { id } = await daemon.startSession({ command: "bash" });
  const terminal = await atPrompt(daemon, id);
  const before = descriptors(daemon.pid);
  {
    using deaf = await DeafSocket.open(daemon);
    const attach = { type: "attach", sessionId: id, mode: "interactive", cols: 80, rows: 24 };
    // Together their windows are more than the kernel buffers, so the daemon's own sends block.
    await deaf.send(Array(50).fill(attach));
    await until("its channels", TICKS, () => descriptors(daemon.pid) > before + 50);
    terminal.run("seq 500000; echo the end");
    await terminal.untilLine("the end");
  }
  await until("its channels to close", TICKS, () => descriptors(daemon.pid) <= before);
});

cappedTest("if it goes on asking it is dropped, before its replies take much memory", async (daemon) => {
  const { id } = await daemon.startSession({ command: "bash" });
  const before = mebibytes(daemon.pid, "VmHWM");
  using deaf = await DeafSocket.open(daemon);
  const dropped = () => readLog(daemon.sandbox.dataDir).find(({ event }) => event === "connection.closed");
  // The daemon may stop reading before all of this is sent.
  deaf.send(Array(300_000).fill({ type: "subscribe" })).catch(() => {});

  assert.equal((await until("the client to be dropped", TICKS, dropped)).reason, "Too much is unread");
  const grown = mebibytes(daemon.pid, "VmHWM") - before;
  assert(grown < 100, `The daemon grew by ${grown} MiB`);
  await atPrompt(daemon, id);
});
