// From starting the process to the last byte of the dashboard.

import { join } from "node:path";
import { DENO_FLAGS } from "../../core/self.ts";
import { PACKED } from "../../scripts/pack.ts";
import { PROGRAM, TestDaemon } from "../support/daemon.ts";
import { CHECKOUT, tool } from "../support/packages.ts";
import { Sandbox } from "../support/sandbox.ts";
import { atMost, type Figure, repeat, timed } from "./report.ts";
import { addRepo, busyRepo, load } from "./scene.ts";

export async function benchLaunch(rounds: number): Promise<Figure[]> {
  await tool([Deno.execPath(), "task", "pack"], { cwd: CHECKOUT });
  const packed = [Deno.execPath(), "run", ...DENO_FLAGS, join(CHECKOUT, PACKED)];
  const targets = { unit: "ms", must: atMost(500), aim: atMost(200) };
  return [
    { name: "Launch to first page, checkout", samples: await launches(PROGRAM, rounds), ...targets },
    { name: "Launch to first page, packed file", samples: await launches(packed, rounds), ...targets },
  ];
}

/** The first launch, which fills Deno's caches, is not counted. */
async function launches(program: string[], rounds: number): Promise<number[]> {
  await using sandbox = new Sandbox();
  await using daemon = await TestDaemon.start(sandbox, { program });
  await addRepo(daemon, busyRepo(sandbox, "shop", 10));
  await daemon.startSession({ command: "bash" });
  return await repeat(2 * rounds + 1, async () => {
    await daemon.stop();
    return await timed(() => daemon.start().then(() => load(daemon, "/")));
  });
}
