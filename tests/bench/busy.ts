// What one busy worktree costs the daemon, and the terminals beside it.

import { randomBytes } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import type { ChangesUpdate } from "../../protocol/changes.ts";
import type { Worktree } from "../../protocol/worktrees.ts";
import { TestDaemon } from "../support/daemon.ts";
import { type Files, TestRepo } from "../support/repo.ts";
import { Sandbox } from "../support/sandbox.ts";
import { echoDuring } from "./echo.ts";
import { atMost, type Figure, repeat } from "./report.ts";
import { untilWorktrees } from "./scene.ts";
import { cpuMs } from "./usage.ts";

const UNTRACKED_FILES = 20_000;
const WALKED_FILES = 100_000;
const SAVES = 15;
const LOG_BYTES = 5e6;

export async function benchBusy(rounds: number): Promise<Figure[]> {
  await using sandbox = new Sandbox();
  await using daemon = await TestDaemon.start(sandbox);
  const shell = await daemon.startSession({ command: "bash" });
  const tree = TestRepo.create(sandbox).worktree("busy").write(files(UNTRACKED_FILES, (n) => `generated ${n}\n`));
  await daemon.api.post("/repos", { path: tree.path });
  await untilWorktrees(daemon, 1, ({ changedFiles }) => changedFiles === UNTRACKED_FILES);
  const { id } = await daemon.untilWorktree(null, ({ path }) => path === tree.path);

  let lines = 1;
  const isCurrent = ({ added }: Worktree) => added === UNTRACKED_FILES + lines;
  async function saveEverySecond(): Promise<{ cpu: number; echo: number }> {
    const [cpuBefore, start] = [cpuMs(daemon.pid), performance.now()];
    const echo = await echoDuring(daemon, shell.id, async () => {
      await repeat(SAVES, () => setTimeout(1000, tree.write({ "saved.txt": "line\n".repeat(++lines) })));
      await untilWorktrees(daemon, 1, isCurrent);
    });
    return { cpu: 100 * (cpuMs(daemon.pid) - cpuBefore) / (performance.now() - start), echo };
  }
  const unwatched = await repeat(rounds, saveEverySecond);

  let revision: string | undefined;
  let fetching: Promise<unknown> | undefined;
  const stopWatching = daemon.client.watch(`changes:${id}`, () => {
    fetching ??= daemon.api.get<ChangesUpdate>(`/worktrees/${id}/changes?since=${revision ?? ""}`)
      .then((update) => ({ revision } = update))
      .finally(() => fetching = undefined);
  });
  const watched = await repeat(rounds, saveEverySecond);
  stopWatching();
  await fetching;

  const large = TestRepo.create(sandbox, "large", files(WALKED_FILES, () => "the same\n"));
  const walking = await echoDuring(daemon, shell.id, async () => {
    await daemon.api.post("/repos", { path: large.write({ "new.txt": "" }).path });
    await untilWorktrees(daemon, 1, ({ path, changedFiles }) => path === large.path && changedFiles === 1);
    await daemon.api.get("/worktrees");
  });

  const [cpu, echo] = [{ unit: "% of a core", must: atMost(35) }, { unit: "p99, ms", must: atMost(50) }];
  return [
    { name: "A save a second", ...cpu, samples: unwatched.map((it) => it.cpu) },
    { name: "Echo meanwhile", ...echo, samples: unwatched.map((it) => it.echo) },
    { name: "The same with Changes open", ...cpu, samples: watched.map((it) => it.cpu) },
    { name: "Echo meanwhile", ...echo, samples: watched.map((it) => it.echo) },
    { name: "Echo while adding 100,000 files", ...echo, samples: [walking] },
    { name: "Scratch store beside a log", unit: "MB", must: atMost(40), samples: [await peakScratchMB()] },
  ];
}

function files(count: number, content: (n: number) => string): Files {
  return Object.fromEntries(Array.from({ length: count }, (_, n) => [`out/${n % 200}/file-${n}.txt`, content(n)]));
}

/** While a log that does not compress is written anew every second. */
async function peakScratchMB(): Promise<number> {
  await using sandbox = new Sandbox();
  await using daemon = await TestDaemon.start(sandbox);
  const repo = TestRepo.create(sandbox);
  await daemon.api.post("/repos", { path: repo.path });
  const sizes = await repeat(SAVES, async () => {
    await setTimeout(1000, repo.write({ "server.log": randomBytes(LOG_BYTES) }));
    const { stdout } = await new Deno.Command("du", { args: ["-sk", `${sandbox.dataDir}/scratch`] }).output();
    return parseInt(new TextDecoder().decode(stdout)) * 1024 / 1e6;
  });
  return Math.max(...sizes);
}
