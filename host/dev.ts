// Rebuilds and restarts the daemon whenever a source file changes. Sessions live on, and open pages reconnect.

const SOURCES = ["cli", "components", "core", "host", "islands", "protocol", "routes", "static"];
/** An editor saves in several steps. */
const SETTLE_MS = 100;

const run = (...args: string[]): Deno.ChildProcess =>
  new Deno.Command(Deno.execPath(), { args: ["run", "-A", ...args] }).spawn();

let daemon: Deno.ChildProcess | undefined;

async function restart(): Promise<void> {
  if (!(await run("host/build.ts", "--if-stale").status).success) return;
  await daemon?.[Symbol.asyncDispose]();
  daemon = run("main.ts", ...Deno.args);
}

let restarting = restart();
let timer: ReturnType<typeof setTimeout> | undefined;
for await (const { kind } of Deno.watchFs(SOURCES)) {
  if (kind === "access") continue;
  clearTimeout(timer);
  timer = setTimeout(() => restarting = restarting.then(restart), SETTLE_MS);
}
