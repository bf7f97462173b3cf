// From starting the process to the last byte of the dashboard, beside the first release.

import { dirname, join } from "node:path";
import { DENO_FLAGS } from "../../core/self.ts";
import { PACKED } from "../../scripts/pack.ts";
import { PROGRAM, TestDaemon } from "../support/daemon.ts";
import { tool } from "../support/packages.ts";
import { RELEASE, releasedProgram } from "../support/release.ts";
import { Sandbox } from "../support/sandbox.ts";
import { atMost, type Figure, median, MOST_GROWTH, repeat, timed } from "./report.ts";
import { addRepo, busyRepo, load } from "./scene.ts";

export async function benchLaunch(rounds: number): Promise<Figure[]> {
  const checkouts = [PROGRAM, await releasedProgram()];
  const packed = await Promise.all(checkouts.map(pack));
  return [
    { name: "Launch to first page, checkout", ...await compare(checkouts, rounds) },
    { name: "Launch to first page, packed file", ...await compare(packed, rounds) },
  ];
}

async function pack(program: string[]): Promise<string[]> {
  const cwd = dirname(program.at(-1)!);
  await tool([Deno.execPath(), "task", "pack"], { cwd });
  return [Deno.execPath(), "run", ...DENO_FLAGS, join(cwd, PACKED)];
}

/** The two take turns. The first launch of each, which fills Deno's caches, is not counted. */
async function compare(programs: string[][], rounds: number): Promise<Omit<Figure, "name">> {
  await using stack = new AsyncDisposableStack();
  const daemons = await repeat(programs.length, async (index) => {
    const sandbox = stack.use(new Sandbox());
    const daemon = stack.use(await TestDaemon.start(sandbox, { program: programs[index] }));
    await addRepo(daemon, busyRepo(sandbox, "shop", 10));
    await daemon.startSession({ command: "bash" });
    await daemon.stop();
    return daemon;
  });
  const times = await repeat(4 * rounds + 1, () =>
    repeat(daemons.length, async (index) => {
      const daemon = daemons[index]!;
      const ms = await timed(() => daemon.start().then(() => load(daemon, "/")));
      await daemon.stop();
      return ms;
    }));
  // A running daemon ends its sessions when it is disposed of.
  for (const daemon of daemons) await daemon.start();
  const released = times.map(([, ms]) => ms!);
  return {
    ...{ unit: "ms", samples: times.map(([ms]) => ms!), rivals: { [RELEASE]: released } },
    ...{ must: atMost(Math.min(500, MOST_GROWTH * median(released))), aim: atMost(Math.min(200, median(released))) },
  };
}
