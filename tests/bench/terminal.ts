// How a terminal feels, beside ttyd and ttyd running tmux. Every round takes a new shell from each server in turn.

import assert from "node:assert/strict";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { TestDaemon } from "../support/daemon.ts";
import { Sandbox } from "../support/sandbox.ts";
import { atLeast, atMost, type Figure, median, quantile, repeat, timed } from "./report.ts";
import { arboretum, type Server, type Shell, ttyd, ttydWithTmux } from "./servers.ts";
import type { Viewer } from "./viewer.ts";

const FILE_BYTES = 40e6;
const KEYS = 300;
const KEY_EVERY_MS = 3;
const FLOOD_MS = 1000;
export const PROMPT = "$";
/** One that no escape sequence of tmux contains. */
const KEY = "%";

export async function benchTerminal(rounds: number): Promise<Figure[]> {
  await using sandbox = new Sandbox();
  const [plain, tmux] = [ttyd(sandbox), ttydWithTmux(sandbox)];
  await using daemon = await TestDaemon.start(sandbox);
  const ours = arboretum(daemon);
  Deno.writeTextFileSync(join(sandbox.home, "plain"), lines(FILE_BYTES, (text) => text));
  Deno.writeTextFileSync(join(sandbox.home, "coloured"), lines(FILE_BYTES, (text) => `\x1b[32m${text}\x1b[m`));

  async function compare(measure: (server: Server) => Promise<number>, servers = [ours, plain, tmux]) {
    const samples = new Map(servers.map((server) => [server.name, [] as number[]]));
    for (let round = 0; round < rounds; round++) {
      for (const turn of servers.keys()) {
        const server = servers[(round + turn) % servers.length]!;
        samples.get(server.name)!.push(await measure(server));
      }
    }
    const { [ours.name]: own, ...rivals } = Object.fromEntries(samples);
    return { samples: own!, rivals, of: ({ name }: Server) => median(rivals[name]!) };
  }

  const echo = await compare(keyEcho);
  const cat = await compare((server) => catRate(server, "plain", server !== tmux));
  const colouredCat = await compare((server) => catRate(server, "coloured", server !== tmux));
  const interrupt = await compare(ctrlC);
  const neighbour = await compare(echoBesideFlood);
  const attach = await compare(reattach, [ours, tmux]);
  const catFloor = Math.max(0.5 * cat.of(plain), cat.of(tmux));
  return [
    { name: "Key echo", unit: "ms", ...echo, must: atMost(2.5 * echo.of(plain)), aim: atMost(echo.of(tmux)) },
    { name: "`cat` of 40 MB", unit: "MB/s", ...cat, must: atLeast(catFloor), aim: atLeast(0.9 * cat.of(plain)) },
    { name: "The same, every line in colour", unit: "MB/s", ...colouredCat },
    { name: "Ctrl-C under `yes`, viewer at 1 MB/s", unit: "ms", ...interrupt, must: atMost(300), aim: atMost(150) },
    { name: "Echo beside a flood, p99", unit: "ms", ...neighbour, must: atMost(15), aim: atMost(5) },
    { name: "Attach after 100 MB", unit: "ms", ...attach, must: atMost(100), aim: atMost(30) },
  ];
}

function lines(bytes: number, decorate: (text: string) => string): string {
  const line = decorate("the quick brown fox jumps over the lazy dog ".repeat(3).slice(0, 99)) + "\n";
  return line.repeat(Math.ceil(bytes / line.length));
}

async function atPrompt(shell: Shell): Promise<Viewer> {
  const viewer = await shell.attach();
  await viewer.time("", PROMPT);
  return viewer;
}

/** The program echoes each key, as Claude does, and not the kernel. */
async function echoes(viewer: Viewer): Promise<number[]> {
  await viewer.time("stty raw -echo; echo '#'raw'#'; cat\r", "#raw#");
  return await repeat(KEYS, async () => {
    await setTimeout(KEY_EVERY_MS);
    return await viewer.time(KEY, KEY);
  });
}

async function keyEcho(server: Server): Promise<number> {
  await using shell = await server.shell();
  using viewer = await atPrompt(shell);
  return median(await echoes(viewer));
}

/** tmux sends only some of the screens that the text passes through. */
async function catRate(server: Server, file: string, sendsAll: boolean): Promise<number> {
  await using shell = await server.shell();
  using viewer = await atPrompt(shell);
  const ms = await viewer.run(`cat ${file}`);
  assert(!sendsAll || viewer.received > FILE_BYTES, `${server.name} delivered only ${viewer.received} bytes`);
  return FILE_BYTES / 1000 / ms;
}

async function ctrlC(server: Server): Promise<number> {
  await using shell = await server.shell();
  using viewer = await atPrompt(shell);
  viewer.bytesPerMs = 1000;
  await viewer.time("yes\r", "y\r\n");
  await setTimeout(FLOOD_MS);
  return await viewer.time("\x03", PROMPT);
}

async function echoBesideFlood(server: Server): Promise<number> {
  await using loud = await server.shell();
  await using quiet = await server.shell();
  using flooded = await atPrompt(loud);
  using typist = await atPrompt(quiet);
  await flooded.time("while cat plain; do :; done\r", "lazy dog");
  return quantile(await echoes(typist), 0.99);
}

/** From opening the socket to holding the screen's last line. */
async function reattach(server: Server): Promise<number> {
  await using shell = await server.shell();
  {
    using viewer = await atPrompt(shell);
    await viewer.run("cat plain plain plain | head -c 100000000");
  }
  using viewers = new DisposableStack();
  return await timed(async () => await viewers.use(await shell.attach()).time("", "#done#"));
}
