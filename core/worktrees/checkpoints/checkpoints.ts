// Keeps each worktree's checkpoints, with the turns and undos that name them, and lets go of what is no longer needed.

import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import pLimit, { type LimitFunction } from "p-limit";
import { MAX_TURNS, MAX_UNDOS } from "../../../protocol/turns.ts";
import type { Context } from "../../context.ts";
import { captureCheckpoint, type Checkpoint, commitCheckpoint, readCheckpoint } from "../../git/checkpoint.ts";
import { Git } from "../../git/run.ts";
import { newId } from "../../platform/ids.ts";
import { isReachable } from "../../platform/paths.ts";
import type { Table } from "../../platform/store/table.ts";
import { branchSince } from "../../repos/renames.ts";
import type { Dependencies } from "../dependencies.ts";
import type { TrashRecord } from "../trash/record.ts";
import { refsOf, type SeriesRecord, type TurnRecord, type UndoRecord } from "./records.ts";

export class Checkpoints implements AsyncDisposable {
  readonly #context: Context;
  readonly #deps: Dependencies;
  readonly #series: Table<SeriesRecord>;
  readonly #turns: Table<TurnRecord>;
  readonly #undos: Table<UndoRecord>;
  readonly #queues = new Map<string, LimitFunction>();
  readonly #sweeps = pLimit(1);
  readonly #stopListening: () => void;
  readonly #directory: string;

  constructor(context: Context, deps: Dependencies) {
    this.#context = context;
    this.#deps = deps;
    this.#series = context.store.table("checkpoint-series");
    this.#turns = context.store.table("turns");
    this.#undos = context.store.table("undos");
    this.#directory = join(context.options.dataDir, "scratch", "checkpoints");
    rmSync(this.#directory, { recursive: true, force: true });
    this.#stopListening = deps.worktrees.removed.on(() => this.dropUnused());
    this.dropUnused();
  }

  /** For temporary indexes. */
  get directory(): string {
    mkdirSync(this.#directory, { recursive: true });
    return this.#directory;
  }

  /** Runs in the worktree. */
  git(worktreeId: string): Git {
    const { repoId, path } = this.#deps.worktrees.get(worktreeId);
    return this.#deps.repos.tracker(repoId).git.at(path);
  }

  /** One at a time for each worktree, so that no checkpoint is made halfway through a rewind. */
  inOrder<T>(worktreeId: string, work: () => T | Promise<T>): Promise<T> {
    return this.#queues.getOrInsertComputed(worktreeId, () => pLimit(1))(work);
  }

  /** Nothing keeps it from `git gc` until a turn or an undo that names it is saved. */
  async capture(worktreeId: string): Promise<Checkpoint> {
    const attempt = (): Promise<Checkpoint> => captureCheckpoint(this.git(worktreeId), this.directory);
    // One failure is often just a file that changed while git read it.
    return await attempt().catch(attempt);
  }

  async captureCommit(worktreeId: string): Promise<string> {
    return await commitCheckpoint(this.git(worktreeId), await this.capture(worktreeId));
  }

  /** A checkpoint that was made at the time `at`, with the name that its branch has now. */
  async read(worktreeId: string, commit: string, at: number): Promise<Checkpoint> {
    const checkpoint = await readCheckpoint(this.git(worktreeId), commit);
    const name = checkpoint.branch?.replace("refs/heads/", "");
    const record = this.#deps.worktrees.records.get(worktreeId);
    return name ? { ...checkpoint, branch: `refs/heads/${branchSince(record, name, at)}` } : checkpoint;
  }

  /** Oldest first, and so are the undos. */
  turnsOf(worktreeId: string): TurnRecord[] {
    return this.#rowsOf(this.#turns, worktreeId).sort((a, b) => a.startedAt - b.startedAt);
  }

  undosOf(worktreeId: string): UndoRecord[] {
    return this.#rowsOf(this.#undos, worktreeId).sort((a, b) => a.at - b.at);
  }

  /** One that the store cannot take is still listed, until the daemon stops. */
  async saveTurn(worktreeId: string, turn: Omit<TurnRecord, "seriesId">): Promise<void> {
    const seriesId = await this.#pin(worktreeId, this.#turns.get(turn.id), commitsOf(turn));
    await this.#turns.keep(turn.id, { ...turn, seriesId }).catch(
      this.#context.log.failure("checkpoint", { worktreeId }),
    );
    await this.#drop(worktreeId, this.#turns, this.turnsOf(worktreeId).slice(0, -MAX_TURNS));
    this.#publish(worktreeId, turn.claudeSessionId);
  }

  async deleteTurn(worktreeId: string, id: string): Promise<void> {
    const turn = this.#turns.get(id);
    if (!turn) return;
    await this.#drop(worktreeId, this.#turns, [turn]);
    this.#publish(worktreeId, turn.claudeSessionId);
  }

  async saveUndo(worktreeId: string, undo: Omit<UndoRecord, "seriesId">): Promise<void> {
    const seriesId = await this.#pin(worktreeId, this.#undos.get(undo.id), commitsOf(undo));
    await this.#undos.set(undo.id, { ...undo, seriesId });
    await this.#drop(worktreeId, this.#undos, this.undosOf(worktreeId).slice(0, -MAX_UNDOS));
    this.#publish(worktreeId, ...new Set(this.turnsOf(worktreeId).map(({ claudeSessionId }) => claudeSessionId)));
  }

  /** Deletes the series that belong to no worktree, in the trash or out of it. What fails is tried again next time. */
  dropUnused(): Promise<void> {
    return this.#sweeps(async () => {
      const trashed = this.#context.store.table<TrashRecord>("trash").values().map(({ kept }) => kept);
      const used = new Set([...this.#deps.worktrees.records.values(), ...trashed].map(({ seriesId }) => seriesId));
      for (const [id, series] of this.#series.entries().filter(([id]) => !used.has(id))) {
        await this.#dropSeries(id, series).catch(this.#context.log.failure("checkpoint.prune"));
      }
    });
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#stopListening();
    await Promise.all([this.#sweeps, ...this.#queues.values()].map((queue) => queue(() => {})));
  }

  #rowsOf<Row extends { seriesId: string }>(table: Table<Row>, worktreeId: string): Row[] {
    const { seriesId } = this.#deps.worktrees.records.get(worktreeId) ?? {};
    return table.values().filter((row) => row.seriesId === seriesId);
  }

  /** Pins the commits that the `saved` row does not name yet. Returns the worktree's series, which it may begin. */
  async #pin(worktreeId: string, saved: TurnRecord | UndoRecord | undefined, commits: string[]): Promise<string> {
    const { worktrees, repos } = this.#deps;
    const { id: repoId, gitDir } = repos.tracker(worktrees.get(worktreeId).repoId).record;
    const known = worktrees.records.get(worktreeId)?.seriesId;
    const seriesId = known ?? newId();
    if (!known) await worktrees.amend(worktreeId, { seriesId });
    if (this.#series.get(seriesId)?.gitDir !== gitDir) await this.#series.set(seriesId, { repoId, gitDir });
    const unpinned = new Set(commits).difference(new Set(saved && commitsOf(saved)));
    await updateRefs(this.git(worktreeId), Array.from(unpinned, (it) => `update ${refsOf(seriesId)}/${it} ${it}`));
    return seriesId;
  }

  async #drop<Row extends TurnRecord | UndoRecord>(worktreeId: string, table: Table<Row>, rows: Row[]): Promise<void> {
    if (!rows[0]) return;
    await Promise.all(rows.map(({ id }) => table.delete(id)));
    const needed = new Set([...this.turnsOf(worktreeId), ...this.undosOf(worktreeId)].flatMap(commitsOf));
    const unneeded = new Set(rows.flatMap(commitsOf)).difference(needed);
    const refs = refsOf(rows[0].seriesId);
    await updateRefs(this.git(worktreeId), Array.from(unneeded, (commit) => `delete ${refs}/${commit}`));
  }

  async #dropSeries(id: string, series: SeriesRecord): Promise<void> {
    const { gitDir } = this.#deps.repos.trackers().find(({ record }) => record.id === series.repoId)?.record ?? series;
    if (await isReachable(gitDir)) {
      const git = new Git(gitDir, { ...this.#context.options.env, GIT_DIR: gitDir });
      const commands = await git.run(["for-each-ref", "--format=delete %(refname)", refsOf(id)]);
      await updateRefs(git, commands.split("\n").filter(Boolean));
    }
    for (const table of [this.#turns, this.#undos]) {
      await Promise.all(table.values().filter(({ seriesId }) => seriesId === id).map((row) => table.delete(row.id)));
    }
    await this.#series.delete(id);
  }

  #publish(...ids: (string | null)[]): void {
    for (const id of ids) if (id) this.#context.topics.publish(`turns:${id}`);
  }
}

function commitsOf(row: { before: string | null; after?: string | null; target?: string }): string[] {
  return [row.before, row.after, row.target].filter((commit) => typeof commit === "string");
}

/** The user's `reference-transaction` hook has no business with these. */
async function updateRefs(git: Git, commands: string[]): Promise<void> {
  if (commands.length === 0) return;
  await git.configured("core.hooksPath", "/dev/null").run(["update-ref", "--stdin"], {
    input: commands.join("\n") + "\n",
  });
}
