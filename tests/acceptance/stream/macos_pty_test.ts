// Deno on macOS cannot tell a terminal's master from its slave. A preloaded library gives it that fault on Linux.

import assert from "node:assert/strict";
import { join } from "node:path";
import { runCli, TestDaemon } from "../../support/daemon.ts";
import { CHECKOUT, tool } from "../../support/packages.ts";
import { Sandbox } from "../../support/sandbox.ts";
import { TestTerminal } from "../../support/terminal.ts";

Deno.test(
  { name: "terminals work where Deno does not recognise a master", ignore: Deno.build.os !== "linux" },
  async () => {
    await using sandbox = new Sandbox();
    const library = sandbox.env.LD_PRELOAD = join(sandbox.root, "hide_pty_master.so");
    await tool(["cc", "-shared", "-fPIC", "-o", library, join(CHECKOUT, "tests/fixtures/hide_pty_master.c"), "-ldl"]);
    await using daemon = await TestDaemon.start(sandbox);
    const { id } = await daemon.startSession({ command: "bash" });
    const terminal = new TestTerminal(daemon.client, id, { cols: 70, rows: 20 });
    terminal.attachment.input("seq 20000; grep -q hide_pty_master /proc/$PPID/maps && echo preloaded $(stty size)\r");
    await terminal.untilLine("preloaded 20 70");

    assert.match((await runCli(sandbox, ["doctor"])).stdout, /^ok +Terminal /m);
  },
);
