// The doctor's check of terminals: it starts a real shim in a temporary directory, and types into it.

import { Buffer } from "node:buffer";
import { setTimeout as delay } from "node:timers/promises";
import { childEnvironment } from "../../core/environment.ts";
import { Control } from "../../core/terminal/control.ts";
import { SessionFiles } from "../../core/terminal/files.ts";
import { startShim } from "../../core/terminal/launch.ts";
import type { Exit } from "../../core/terminal/shim/protocol.ts";
import { View } from "../../core/terminal/view.ts";
import { failWith, ok, type Verdict } from "./finding.ts";

/** Reads a line, prints the terminal's size, and waits to be interrupted. */
const SCRIPT = 'read line; echo "size $(stty size)"; read line';
const SIZE = { cols: 80, rows: 24 };
const PATIENCE_MS = 10_000;
const POLL_MS = 10;

export function checkTerminal(): Promise<Verdict> {
  const system = `${Deno.build.target}, Deno ${Deno.version.deno}`;
  return tryTerminal().then(
    () => ok("Echo, resize and Ctrl-C work"),
    failWith(
      `No session will work. Check that TMPDIR is writable, and otherwise report a bug with this line (${system})`,
    ),
  );
}

async function tryTerminal(): Promise<void> {
  await using stack = new AsyncDisposableStack();
  const dataDir = await Deno.makeTempDir();
  stack.defer(() => Deno.remove(dataDir, { recursive: true }));
  await SessionFiles.scan(dataDir, "sessions");
  const files = new SessionFiles(dataDir, "doctor");
  const launch = { file: "/bin/sh", argv: ["sh", "-c", SCRIPT], cwd: "/", env: { PATH: "/usr/bin:/bin" }, ...SIZE };
  const env = childEnvironment(Deno.env.toObject());
  await startShim({ ...launch, socket: files.socketName, meta: null }, { dataDir, env });

  let exit: Exit | null = null;
  const ignore = (): void => {};
  const control = stack.use(
    new Control(files, {
      status: (status) => exit = status.exit,
      screenChanged: ignore,
      responsive: ignore,
      gone: ignore,
    }),
  );
  stack.defer(async () => {
    await control.request({ type: "end" });
    await expect("The test program did not end", () => exit !== null);
    await control.release();
  });
  const events = { sendData: ignore, resized: ignore, refused: ignore };
  const view = stack.use(new View(files, { mode: "interactive", ...SIZE }, SIZE, events, ignore));
  const shows = (line: string) => async (): Promise<boolean> =>
    (await control.request({ type: "screen" })).lines.includes(line);

  view.input(Buffer.from("hello"));
  await expect("What is typed does not appear", shows("hello"));
  view.send({ type: "resize", cols: 60, rows: 20 });
  view.input(Buffer.from("\r"));
  await expect("A program does not see that its terminal was resized", shows("size 20 60"));
  view.input(Buffer.from("\x03"));
  await expect("Ctrl-C does not interrupt a program", () => exit !== null);
}

async function expect(problem: string, check: () => boolean | Promise<boolean>): Promise<void> {
  for (const deadline = Date.now() + PATIENCE_MS; !await check(); await delay(POLL_MS)) {
    if (Date.now() > deadline) throw new Error(problem);
  }
}
