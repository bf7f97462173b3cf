// A daemon with one real repository added, and the worktree routes in a few words each.

import assert from "node:assert/strict";
import { join } from "node:path";
import type { Changes } from "../../protocol/changes.ts";
import { ApiError, type List } from "../../protocol/rest.ts";
import type { Removal, TrashEntry } from "../../protocol/trash.ts";
import type { Repo, SetupReport, Worktree } from "../../protocol/worktrees.ts";
import { TestDaemon } from "./daemon.ts";
import { type Files, TestRepo } from "./repo.ts";
import { Sandbox } from "./sandbox.ts";
import { until } from "./until.ts";

/** Twenty numbered lines, with some replaced: `numbered({ 3: "three" })`. */
export function numbered(replaced: Record<number, string> = {}): string {
  return Array.from({ length: 20 }, (_, index) => `${replaced[index + 1] ?? `line ${index + 1}`}\n`).join("");
}

export const FILES: Files = { "list.txt": numbered(), "README.md": "# Shop\n", ".gitignore": ".env\nnode_modules/\n" };

export async function refused(request: Promise<unknown>, status: number, message: RegExp): Promise<void> {
  await assert.rejects(request, (error) => {
    assert(error instanceof ApiError, String(error));
    assert.match(error.message, message);
    assert.equal(error.status, status);
    return true;
  });
}

/** A worktree's checkout, with its id and the path of its routes. */
export type Tree = TestRepo & { id: string; url: string };

export class TestForest extends AsyncDisposableStack {
  readonly sandbox = this.use(new Sandbox());
  main!: TestRepo;
  daemon!: TestDaemon;
  repo!: Repo;

  /** `prepare` runs before the daemon starts. */
  static async open(files = FILES, prepare?: (forest: TestForest) => unknown): Promise<TestForest> {
    const forest = new TestForest();
    try {
      forest.main = TestRepo.create(forest.sandbox, "shop", files);
      await prepare?.(forest);
      forest.daemon = forest.use(await TestDaemon.start(forest.sandbox));
      forest.repo = await forest.api.post<Repo>("/repos", { path: forest.main.path });
      return forest;
    } catch (error) {
      await forest.disposeAsync();
      throw error;
    }
  }

  get api() {
    return this.daemon.api;
  }

  async create(branch: string, base?: string, repoId = this.repo.id): Promise<Tree> {
    return this.tree(await this.api.post<Worktree>("/worktrees", { repoId, branch, base }));
  }

  tree({ id, path }: Worktree): Tree {
    return Object.assign(this.main.at(path), { id, url: `/worktrees/${id}` });
  }

  async list<T = Worktree>(path = "/worktrees"): Promise<T[]> {
    return (await this.api.get<List<T>>(path)).items;
  }

  /** Waits until the row of the checkout has these values. */
  expect({ path }: { path: string }, expected: Partial<Worktree>): Promise<Worktree> {
    const matches = (row: Worktree) =>
      row.path === path &&
      Object.entries(expected).every(([key, value]) =>
        JSON.stringify(row[key as keyof Worktree]) === JSON.stringify(value)
      );
    return this.daemon.untilWorktree(
      null,
      Object.assign(matches, { toString: () => JSON.stringify({ path, ...expected }) }),
    );
  }

  changes({ url }: Tree): Promise<Changes> {
    return this.api.get(`${url}/changes`);
  }

  configure(settings: object): Promise<Repo> {
    return this.api.patch(`/repos/${this.repo.id}`, settings);
  }

  /** A change is shown a moment before it is on disk, and a kill would lose it. Writes complete in order. */
  async untilSaved(): Promise<void> {
    await this.configure({});
  }

  async untilSetup({ id, url }: Tree, check: (report: SetupReport) => unknown): Promise<SetupReport> {
    const topic = { on: (look: () => void) => this.daemon.client.watch(`setup:${id}`, look) };
    let report: SetupReport | undefined;
    return await until(() => `${check} of ${JSON.stringify(report)}`, topic, async () => {
      report = await this.api.get<SetupReport>(`${url}/setup`);
      return !!check(report) && report;
    });
  }

  async remove({ url }: Tree, force = false): Promise<string> {
    return (await this.api.delete<Removal>(`${url}?force=${force}`)).trashId;
  }

  async restore(trashId: string): Promise<Tree> {
    return this.tree(await this.api.post<Worktree>(`/trash/${trashId}/restore`));
  }

  untilTrashed(branch: string): Promise<TrashEntry> {
    const topic = { on: (look: () => void) => this.daemon.client.watch("trash", look) };
    return until(
      `"${branch}" in the trash`,
      topic,
      async () => (await this.trash()).find((it) => it.branch === branch),
    );
  }

  trash(): Promise<TrashEntry[]> {
    return this.list("/trash");
  }
}

/** So that a script sees git's directory as its own, and the subcommand as `$1`. */
const ENTER_DIRECTORY = 'if [ "$1" = -C ]; then cd "$2" 2>/dev/null || exec git "$@"; shift 2; fi';

/** Puts a `git` on the sandbox's PATH that runs `script` before the real one. */
export function interceptGit(sandbox: Sandbox, script: string): void {
  const bin = join(sandbox.root, "git-bin");
  Deno.mkdirSync(bin);
  const text = `#!/bin/sh\nPATH='${sandbox.env.PATH}'\n${ENTER_DIRECTORY}\n${script}\nexec git "$@"\n`;
  Deno.writeTextFileSync(join(bin, "git"), text, { mode: 0o755 });
  sandbox.env.PATH = `${bin}:${sandbox.env.PATH}`;
}
