// Can Deno give a program a real terminal with no native add-on? Run: deno run -A spikes/s1-pty/probe.ts

import type { ExitStatus } from "../../core/terminal/shim/protocol.ts";
import { Pty } from "../../core/terminal/shim/pty.ts";

/** Runs `script` on a PTY from libc, and calls `whenReady` once it has printed "ready". */
function run(script: string, whenReady?: (pty: Pty) => void): Promise<ExitStatus & { output: string }> {
  const launch = { file: "/bin/bash", argv: ["bash", "-c", script], cwd: "/", env: { PATH: "/usr/bin:/bin" } };
  const [ready, exit] = [Promise.withResolvers<void>(), Promise.withResolvers<ExitStatus>()];
  let output = "";
  const pty = new Pty({ ...launch, cols: 80, rows: 24 }, {
    output(chunk) {
      output += new TextDecoder().decode(chunk);
      if (output === "ready\r\n") ready.resolve();
    },
    exit: exit.resolve,
  });
  ready.promise.then(() => whenReady?.(pty));
  return exit.promise.then((status) => ({ ...status, output }));
}

const type = (text: string) => (pty: Pty) => pty.write(new TextEncoder().encode(text));

const checks: Record<string, () => Promise<boolean>> = {
  "it is the controlling terminal": async () => (await run("stty size </dev/tty")).output === "24 80\r\n",
  "a resize raises SIGWINCH": async () => {
    const script = "trap 'stty size; exit' WINCH; echo ready; while :; do read -t 1; done";
    return (await run(script, (pty) => pty.resize({ cols: 100, rows: 30 }))).output.endsWith("30 100\r\n");
  },
  "Ctrl-C raises SIGINT": async () => (await run("echo ready; read", type("\x03"))).signal === 2,
  "SIGPIPE is not left ignored": async () => (await run("yes | true; exit ${PIPESTATUS[0]}")).code === 141,
  "exit 143 is not taken for SIGTERM": async () =>
    (await run("exit 143")).code === 143 && (await run("kill $$")).signal === 15,
  "a 1 MB paste arrives whole": async () => {
    const script = "stty -icanon -echo; echo ready; head -c 1000000 | wc -c";
    return (await run(script, type("x".repeat(1e6)))).output.endsWith("1000000\r\n");
  },
  "output is kept when the program exits while paused": async () => {
    const { output } = await run("stty -echo; echo ready; read; echo tail", (pty) => {
      pty.setPaused(true);
      type("\r")(pty);
    });
    return output.endsWith("tail\r\n");
  },
  "50 at once lose no byte": async () =>
    (await Promise.all(Array.from({ length: 50 }, () => run("printf %050000d 0"))))
      .every(({ output }) => output.length === 50_000),
};

let failed = false;
for (const [name, check] of Object.entries(checks)) {
  const passed = await check();
  failed ||= !passed;
  console.log(`${passed ? "ok    " : "FAILED"} ${name}`);
}
Deno.exit(failed ? 1 : 0);
