// What a full day's sessions cost while nothing happens, beside the first release.

import { prepareClaude } from "../support/claude.ts";
import { TestBrowser } from "../support/browser.ts";
import { PROGRAM, TestDaemon } from "../support/daemon.ts";
import { shimsOf } from "../support/processes.ts";
import { RELEASE, releasedProgram } from "../support/release.ts";
import { Sandbox } from "../support/sandbox.ts";
import { ScriptedModel } from "../support/scripted_model.ts";
import { atMost, type Figure, median, MOST_GROWTH } from "./report.ts";
import { addRepo, busyRepo } from "./scene.ts";
import { idleCpuPercent, pssMiB, rssMiB } from "./usage.ts";

const WORKTREES = 20;
const SESSIONS = 30;
/** The rest are shells, since each Claude takes a quarter of a gigabyte. */
const CLAUDES = 10;

export async function benchIdle(): Promise<Figure[]> {
  const [now, released] = [await measureIdle(PROGRAM), await measureIdle(await releasedProgram())];
  const both = (measure: keyof typeof now) => ({ samples: now[measure], rivals: { [RELEASE]: released[measure] } });
  const must = (limit: number, measure: keyof typeof now) =>
    atMost(Math.min(limit, MOST_GROWTH * median(released[measure])));
  return [
    { name: "Idle: daemon, shims and git", unit: "% of a core", ...both("cpu"), must: atMost(2), aim: atMost(0.5) },
    { name: "Idle: daemon's RSS", unit: "MiB", ...both("rss"), must: must(150, "rss"), aim: atMost(90) },
    { name: "Idle: a shim's PSS", unit: "MiB", ...both("shims"), must: must(35, "shims"), aim: atMost(20) },
  ];
}

async function measureIdle(program: string[]) {
  await using sandbox = new Sandbox();
  await using model = new ScriptedModel();
  const shop = busyRepo(sandbox, "shop", WORKTREES);
  await prepareClaude(sandbox, model, { trusted: [shop.repo.path] });
  await using daemon = await TestDaemon.start(sandbox, { program });
  await addRepo(daemon, shop);
  for (let n = 0; n < SESSIONS; n++) {
    const cwd = shop.worktrees[n % WORKTREES]!.path;
    if (n >= CLAUDES) await daemon.startSession({ command: "bash", cwd });
    else {
      const { id } = await daemon.startSession({ command: "claude", cwd, prompt: "@long" });
      await daemon.untilSession(id, ({ outcome }) => outcome);
    }
  }
  await using browser = await TestBrowser.open(daemon);
  await browser.visit("/");

  const cpu = await idleCpuPercent(daemon, 2);
  return { cpu: [cpu], rss: [rssMiB(daemon.pid)], shims: shimsOf(sandbox.dataDir).map(pssMiB) };
}
