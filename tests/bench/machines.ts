// What another machine adds to a key's echo, and what ten of them add to the dashboard.

import { setTimeout } from "node:timers/promises";
import { TestDaemon } from "../support/daemon.ts";
import { Sandbox } from "../support/sandbox.ts";
import { addMachine, TestSshd, untilMachine } from "../support/sshd.ts";
import { atMost, type Figure, median, repeat, timed } from "./report.ts";
import { addRepo, busyRepo, loadTimes } from "./scene.ts";
import { arboretum } from "./servers.ts";
import { PROMPT } from "./terminal.ts";

const MACHINES = 10;
const KEYS = 300;
const KEY_EVERY_MS = 3;

export async function benchMachines(rounds: number): Promise<Figure[]> {
  await using stack = new AsyncDisposableStack();
  const sandbox = stack.use(new Sandbox());
  stack.use(await TestSshd.start(sandbox)).installClient(sandbox);
  const hub = stack.use(await TestDaemon.start(sandbox));
  const others = await repeat(MACHINES, async (n) => {
    const home = stack.use(new Sandbox());
    const daemon = stack.use(await TestDaemon.start(home));
    await addRepo(daemon, busyRepo(home, `project-${n}`, 10));
    await addMachine(hub, `box-${n}`, home.dataDir);
    await untilMachine(hub, `box-${n}`, "online");
    return daemon;
  });
  const added = await repeat(rounds, async () => await echo(hub) - await roundTrip(sandbox));

  Deno.kill(others[1]!.pid, "SIGSTOP");
  const loads = await loadTimes(hub, "/").finally(() => Deno.kill(others[1]!.pid, "SIGCONT"));
  return [
    { name: "Key echo, beyond the link's round trip", unit: "ms", samples: added, must: atMost(1.5) },
    { name: `Dashboard of ${MACHINES} machines, one of them hung`, unit: "ms", samples: loads, must: atMost(100) },
  ];
}

async function keys(press: () => Promise<number>): Promise<number> {
  return median(await repeat(KEYS, () => setTimeout(KEY_EVERY_MS).then(press)));
}

async function echo(hub: TestDaemon): Promise<number> {
  await using shell = await arboretum(hub, "/machines/box-0").shell();
  using viewer = await shell.attach();
  await viewer.time("", PROMPT);
  await viewer.time("stty raw -echo; echo '#'raw'#'; cat\r", "#raw#");
  return await keys(() => viewer.time("x", "x"));
}

/** A byte through `ssh box cat`. */
async function roundTrip({ env }: Sandbox): Promise<number> {
  await using ssh = new Deno.Command("ssh", {
    args: ["box", "cat"],
    env,
    clearEnv: true,
    stdin: "piped",
    stdout: "piped",
  }).spawn();
  const [writer, reader] = [ssh.stdin.getWriter(), ssh.stdout.getReader()];
  return await keys(() => timed(() => Promise.all([writer.write(Uint8Array.of(120)), reader.read()])));
}
