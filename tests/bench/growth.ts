// What sessions and worktrees cost, at whatever number of them.

import { TestDaemon } from "../support/daemon.ts";
import { shimsOf } from "../support/processes.ts";
import { Sandbox } from "../support/sandbox.ts";
import { median, repeat, timed } from "./report.ts";
import { addRepo, busyRepo, CLASH_EVERY, load, loadTimes, untilWorktrees } from "./scene.ts";
import { cpuMs, idleCpuPercent, pssMiB, rssMiB } from "./usage.ts";

export async function measureSessions(count: number): Promise<Record<string, number>> {
  await using sandbox = new Sandbox();
  await using daemon = await TestDaemon.start(sandbox);
  const starts = await repeat(count, () => timed(() => daemon.startSession({ command: "bash" })));
  return {
    "Start one of the last five, ms": median(starts.slice(-5)),
    "List them, ms": median(await loadTimes(daemon, "/api/v1/sessions")),
    "Dashboard, ms": median(await loadTimes(daemon, "/")),
    "Idle, % of a core": await idleCpuPercent(daemon),
    "Daemon's RSS, MiB": rssMiB(daemon.pid),
    "PSS of all shims, MiB": shimsOf(sandbox.dataDir).reduce((sum, pid) => sum + pssMiB(pid), 0),
    "Kill the daemon, to the next dashboard, ms": await timed(() => daemon.restart().then(() => load(daemon, "/"))),
  };
}

export async function measureWorktrees(count: number): Promise<Record<string, number>> {
  await using sandbox = new Sandbox();
  await using daemon = await TestDaemon.start(sandbox);
  const shop = busyRepo(sandbox, "shop", count);
  const figures: Record<string, number> = {};
  async function measure(name: string, work: () => Promise<void>): Promise<void> {
    const before = cpuMs(daemon.pid);
    figures[`${name}, ms`] = await timed(work);
    figures[`${name}, ms of CPU`] = cpuMs(daemon.pid) - before;
  }

  await measure("First read, with conflicts", () => addRepo(daemon, shop));
  figures["Daemon's RSS, MiB"] = rssMiB(daemon.pid);
  shop.worktrees[1]!.write({ "version.txt": "one more\n" });
  await measure("An edit to its conflicts", async () => {
    const clashing = count / CLASH_EVERY;
    await untilWorktrees(daemon, clashing + 1, ({ conflicts }) => conflicts.length === clashing);
  });
  shop.repo.commit("Move on", { "CHANGES.md": "More\n" });
  await measure("A commit on the base to every row", () => untilWorktrees(daemon, count, ({ behind }) => behind === 1));
  figures["Dashboard, ms"] = median(await loadTimes(daemon, "/"));
  return figures;
}
