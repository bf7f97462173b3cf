// Repositories to measure with, and the requests that several sections time.

import type { List } from "../../protocol/rest.ts";
import type { Worktree } from "../../protocol/worktrees.ts";
import type { TestDaemon } from "../support/daemon.ts";
import { TestRepo } from "../support/repo.ts";
import type { Sandbox } from "../support/sandbox.ts";
import { until } from "../support/until.ts";
import { repeat, timed } from "./report.ts";

const FILES = 200;
/** One worktree in this many rewrites the same line, so each of those conflicts with all the others. */
export const CLASH_EVERY = 5;

const sourceFile = (n: number): string => `src/part-${n % 10}/file-${n}.ts`;

/** A repository whose worktrees each have a commit and an uncommitted change. */
export function busyRepo(sandbox: Sandbox, name: string, count: number): { repo: TestRepo; worktrees: TestRepo[] } {
  const files = Array.from({ length: FILES }, (_, n) => [sourceFile(n), `export const value = ${n};\n`]);
  const repo = TestRepo.create(sandbox, name, { ...Object.fromEntries(files), "version.txt": "0\n" });
  const worktrees = Array.from({ length: count }, (_, n) => {
    const worktree = repo.worktree(`task-${n}`);
    worktree.commit(`Do task ${n}`, { [sourceFile(n)]: "export const value = 'done';\n" });
    return worktree.write({ [n % CLASH_EVERY === 0 ? "version.txt" : `notes-${n}.md`]: `task ${n}\n` });
  });
  return { repo, worktrees };
}

/** Follows the daemon's announcements, which asks nothing of it, until `count` worktrees pass `check`. */
export async function untilWorktrees(daemon: TestDaemon, count: number, check: (worktree: Worktree) => unknown) {
  const announced = new Map<string, Worktree>();
  using listening = new DisposableStack();
  listening.defer(daemon.client.message.on((message) => {
    if (message.type === "worktree") announced.set(message.worktree.id, message.worktree);
  }));
  const { items } = await daemon.api.get<List<Worktree>>("/worktrees");
  const passing = () => items.filter((worktree) => check(announced.get(worktree.id) ?? worktree)).length;
  await until(() => `${count} of ${check}, not ${passing()}`, daemon.client.message, () => passing() >= count);
}

/** Adds a `busyRepo`, and waits until its conflicts are found. */
export async function addRepo(daemon: TestDaemon, { repo, worktrees }: ReturnType<typeof busyRepo>): Promise<void> {
  const { id } = await daemon.api.post<{ id: string }>("/repos", { path: repo.path });
  const clashing = worktrees.length / CLASH_EVERY;
  await untilWorktrees(daemon, clashing, ({ repoId, conflicts }) => repoId === id && conflicts.length === clashing - 1);
}

/** To the last byte, compressed as for a browser. */
export async function load(daemon: TestDaemon, path: string): Promise<void> {
  const response = await daemon.fetch(path, { headers: { "accept-encoding": "gzip, deflate, br" } });
  await response.arrayBuffer();
  if (!response.ok) throw new Error(`${path} answered ${response.status}`);
}

export function loadTimes(daemon: TestDaemon, path: string): Promise<number[]> {
  return repeat(21, () => timed(() => load(daemon, path)));
}
