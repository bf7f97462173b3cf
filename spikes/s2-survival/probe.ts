// What must own a PTY for its program to outlive the daemon? Run: deno run -A spikes/s2-survival/probe.ts
//
// This file plays three parts: the probe, a daemon that it kills, and the holder of a PTY.

import { fileURLToPath } from "node:url";
import { Pty } from "../../core/terminal/shim/pty.ts";

const DESIGNS = ["in the daemon", "child", "detached child"];
const SIGNALS = ["SIGKILL", "SIGTERM", "SIGINT", "SIGHUP"] as const;

function play(args: string[], options: Deno.CommandOptions): Deno.ChildProcess {
  return new Deno.Command(Deno.execPath(), { args: ["run", "-A", fileURLToPath(import.meta.url), ...args], ...options })
    .spawn();
}

/** Runs `cat` on a PTY, and relays one connection to it. */
async function hold(socket: string): Promise<void> {
  const listener = Deno.listen({ transport: "unix", path: socket });
  const pty = new Pty({ file: "/bin/cat", argv: ["cat"], cwd: "/", env: {}, cols: 80, rows: 24 }, {
    output: (chunk) => connection.write(chunk.slice()),
    exit: () => Deno.exit(),
  });
  console.log("ready");
  const connection = await listener.accept();
  for await (const chunk of connection.readable) pty.write(chunk);
  pty.kill();
}

/** Signals the daemon's whole process group, as a terminal does, and then tries to talk to the program. */
async function survives(design: string, signal: Deno.Signal, socket: string): Promise<boolean> {
  const daemon = play(["daemon", socket, design], { detached: true, stdout: "piped" });
  await daemon.stdout.getReader().read();
  Deno.kill(-daemon.pid, signal);
  await daemon.status;
  try {
    using connection = await Deno.connect({ transport: "unix", path: socket });
    await connection.write(new TextEncoder().encode("hello"));
    return await connection.read(new Uint8Array(5)) !== null;
  } catch {
    return false;
  }
}

const [part, socket = "", design] = Deno.args;
if (part === "holder" || design === "in the daemon") await hold(socket);
else if (part === "daemon") await play(["holder", socket], { detached: design === "detached child" }).status;
else {
  const folder = await Deno.makeTempDir();
  for (const design of DESIGNS) {
    const results = [];
    for (const signal of SIGNALS) {
      results.push(
        `${signal} ${await survives(design, signal, `${folder}/${design} ${signal}`) ? "survives" : "lost"}`,
      );
    }
    console.log(`${design.padEnd(15)} ${results.join(", ")}`);
  }
  await Deno.remove(folder, { recursive: true });
}
