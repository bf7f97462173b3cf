// One repository as git last described it: its branches, its worktrees and their conflicts.

import { join } from "node:path";
import pLimit from "p-limit";
import type { Worktree, WorktreeAnnotations } from "../../protocol/worktrees.ts";
import { within } from "../platform/within.ts";
import { suspendedBranch } from "../git/operation.ts";
import { listRemotes, Refs, resolveCommit } from "../git/refs.ts";
import type { Git } from "../git/run.ts";
import { Scratch } from "../git/scratch.ts";
import { type Checkout, gitDirOf, listCheckouts } from "../git/worktree.ts";
import { isReachable } from "../platform/paths.ts";
import { messageOf, Refusal } from "../platform/refusal.ts";
import type { Table } from "../platform/store/table.ts";
import { hasBaseLanded, resolveBase } from "./base.ts";
import { ConflictDetector, hasUnlandedWork, landTogether } from "./conflict_detector.ts";
import { exclusionsOf } from "./exclusions.ts";
import { fileCountOf, type Reading, readWorktree, workDigestOf } from "./reading.ts";
import { amend, type RepoRecord, worktreeId, type WorktreeRecord } from "./records.ts";
import type { RepoWatcher } from "./watch/repo_watcher.ts";

/** For each repository on its own, so that a stuck one holds up no other. */
const READS_AT_ONCE = 3;
/** A worktree that takes longer to read goes on by itself, and holds up its siblings no further. */
const SLOW_READ_MS = 1500;

export type GitRow = Omit<Worktree, keyof WorktreeAnnotations>;

export interface TrackedWorktree {
  id: string;
  checkout: Checkout;
  /** Missing until it has been read, and on a branch with no commit. */
  reading?: Reading;
  problem?: string;
  /** Its files may have changed since the last read began. */
  stale?: boolean;
  /** A read that is still going on. */
  pending?: Promise<void>;
  /** The next read builds on nothing, since objects that `reading` rests on may be gone. */
  startOver?: boolean;
  /** The repository's config when its files were hashed. That decides line endings and filters. */
  configStamp?: string;
}

interface ReadAttempt {
  /** A reading is kept even if its HEAD has moved, as it does all through a rebase. */
  isLast: boolean;
}

export class RepoState {
  refs: Refs = new Refs();
  worktrees: Map<string, TrackedWorktree> = new Map();
  /** The paths of worktrees that git lists, but does not find. */
  missing: string[] = [];
  readonly scratch: Scratch;
  readonly #git: Git;
  readonly #records: Table<WorktreeRecord>;
  readonly #conflictDetector = new ConflictDetector();
  #conflicts = new Map<string, Worktree["conflicts"]>();
  #configStamp?: string;
  #wantsPruning = false;

  constructor(git: Git, repo: RepoRecord, records: Table<WorktreeRecord>, scratchDirectory: string) {
    this.#git = git;
    this.#records = records;
    this.scratch = new Scratch(git, repo.gitDir, scratchDirectory);
  }

  /** The quick half: which branches and worktrees there are. Returns every id that git lists, missing ones included. */
  async list(repo: RepoRecord): Promise<Set<string>> {
    const config = await Deno.stat(join(repo.gitDir, "config")).catch(() => {
      throw new Refusal("conflict", `The repository at "${repo.path}" was moved or deleted`);
    });
    const stamp = `${config.ino} ${config.size} ${config.mtime?.getTime()}`;
    const remotes = stamp === this.#configStamp ? this.refs.remotes : await listRemotes(this.#git);
    const [checkouts, refs] = await Promise.all([listCheckouts(this.#git), Refs.read(this.#git, remotes)]);
    this.#configStamp = stamp;
    this.refs = refs;
    const listed = checkouts.map((it) => it.main ? { ...it, path: repo.path } : it)
      .map((checkout) => ({ id: worktreeId(repo.id, checkout.path), checkout }));
    // Git holds this lock while it is still checking a new worktree out.
    const present = listed.filter(({ checkout: it }) => !it.bare && !it.prunable && it.locked !== "initializing");
    this.worktrees = new Map(present.map((it) => [it.id, Object.assign(this.worktrees.get(it.id) ?? {}, it)]));
    this.missing = checkouts.filter(({ prunable }) => prunable).map(({ path }) => path);
    return new Set(listed.map(({ id }) => id));
  }

  /** The next `read` takes nothing for granted, and tidies the scratch store. */
  markAllStale(): void {
    for (const tracked of this.worktrees.values()) tracked.stale = true;
    this.#wantsPruning = true;
  }

  /**
   * The slow half: each worktree's state, and then their conflicts. Returns false if a HEAD has moved since `list`, as
   * by a commit. The old HEAD with the new status would show no work at all, so that worktree keeps its last reading.
   */
  async read(repo: RepoRecord, stale: Set<string>, watcher: RepoWatcher, options: ReadAttempt): Promise<boolean> {
    let isCurrent = true;
    await this.#prepareScratch();
    const objects = this.scratch.git.remembering();
    await pLimit(READS_AT_ONCE).map(this.worktrees.values(), async (tracked) => {
      tracked.stale ||= stale.has(tracked.checkout.path);
      if (tracked.pending || (tracked.problem && !tracked.stale)) return;
      tracked.pending = this.#read(repo, tracked, watcher, objects, options)
        .then(
          (wasKept) => void (isCurrent &&= wasKept),
          async (error) => await isReachable(tracked.checkout.path) ? messageOf(error) : "Its directory is missing",
        )
        .then((problem) => {
          // One failure is often just a file that changed while git read it.
          tracked.startOver = problem !== undefined && (tracked.startOver || tracked.problem !== undefined);
          Object.assign(tracked, { problem, pending: undefined });
        });
      await within(SLOW_READ_MS, tracked.pending);
      tracked.pending?.then(() => watcher.requestRefresh());
    });
    const readings = this.worktrees.values().flatMap(({ id, reading, problem }): [string, Reading][] =>
      reading && !problem ? [[id, reading]] : []
    );
    this.#conflicts = await this.#conflictDetector.scan(this.scratch.git, new Map(readings));
    return isCurrent;
  }

  rows(repo: RepoRecord): GitRow[] {
    return [...this.worktrees.values()].map(({ id, checkout, reading, problem }) => ({
      id,
      repoId: repo.id,
      path: checkout.path,
      branch: checkout.branch ?? (reading?.operation ? reading.branch : null),
      main: checkout.main,
      base: reading?.base.name ?? this.#records.get(id)?.base ?? repo.settings.defaultBranch,
      changedFiles: reading?.status.changed.length ?? 0,
      fileCount: reading ? fileCountOf(reading) : 0,
      added: reading?.files.reduce((sum, file) => sum + file.added, 0) ?? 0,
      removed: reading?.files.reduce((sum, file) => sum + file.removed, 0) ?? 0,
      ahead: reading?.ahead ?? 0,
      behind: reading?.behind ?? 0,
      landed: reading?.landed ?? false,
      operation: reading?.operation ?? null,
      conflicts:
        this.#conflicts.get(id)?.filter(({ worktreeId }) => !worktreeId || this.#mayBothLand(id, worktreeId)) ?? [],
      setup: this.#records.get(id)?.setup?.state ?? null,
      ...reading?.pushed && reading.incoming > 0 &&
        { incoming: { from: reading.pushed.name, commits: reading.incoming } },
      ...this.#records.get(id)?.name && { name: this.#records.get(id)?.name },
      ...this.#records.get(id)?.agent && { agent: this.#records.get(id)?.agent },
      ...this.#records.get(id)?.folder && { folder: this.#records.get(id)?.folder },
      ...this.#undoableLanding(id),
      ...this.#records.get(id)?.attempt && { attempt: this.#records.get(id)?.attempt },
      ...reading && this.#excluded(reading),
      ...this.#records.get(id)?.snoozedWork !== undefined && { snoozed: true },
      ...checkout.locked !== null && { locked: checkout.locked },
      ...problem !== undefined && { problem },
    }));
  }

  landTogether(): string[] {
    const ready = [...this.worktrees.values()].filter(({ reading }) =>
      reading?.base.target && hasUnlandedWork(reading)
    );
    const decided = ready.filter(({ id }) =>
      ready.every((other) => other.id === id || this.#mayBothLand(id, other.id))
    );
    return landTogether(decided.map(({ id }) => ({ id, conflicts: this.#conflicts.get(id) ?? [] })));
  }

  worktreePaths(): string[] {
    return Array.from(this.worktrees.values(), ({ checkout }) => checkout.path);
  }

  /** Of several attempts at one prompt, only one lands. */
  #mayBothLand(id: string, otherId: string): boolean {
    const group = this.#records.get(id)?.attempt?.group;
    return this.worktrees.has(otherId) && (!group || group !== this.#records.get(otherId)?.attempt?.group);
  }

  #excluded(reading: Reading): Pick<Worktree, "excluded"> {
    const { length } = exclusionsOf(reading, reading.marked ?? [], this.worktreePaths());
    return length > 0 ? { excluded: length } : {};
  }

  #undoableLanding(id: string): Pick<Worktree, "undoableLanding"> {
    const { target = null, after } = this.#records.get(id)?.landing ?? {};
    const local = this.refs.local(target);
    const isPushed = local &&
      [this.refs.counterpart(local), this.refs.pushed(target)].some((it) => it?.commit === after);
    return local && local.commit === after && !isPushed ? { undoableLanding: local.name } : {};
  }

  /** A task that was made from another one follows it to where that has landed. */
  async #followLandedBase(id: string, repoId: string): Promise<void> {
    const record = this.#records.get(id);
    if (!record?.nextBase) return;
    const checkedOut = [...this.worktrees.values()].map(({ checkout, reading }) => checkout.branch ?? reading?.branch);
    if (!await hasBaseLanded(this.scratch.git, this.refs, record, checkedOut)) return;
    if (this.#records.get(id)?.base !== record.base) return;
    await amend(this.#records, { id, repoId }, { base: record.nextBase, nextBase: undefined });
  }

  async #prepareScratch(): Promise<void> {
    const all = [...this.worktrees.values()];
    if (await this.scratch.prepare()) {
      for (const tracked of all) tracked.startOver = tracked.stale = true;
      return;
    }
    if (!(this.#wantsPruning || this.scratch.needsPruning) || all.some(({ pending }) => pending)) return;
    this.#wantsPruning = false;
    for (const tracked of all) tracked.startOver ||= tracked.problem !== undefined;
    await this.scratch.prune(all.flatMap(({ reading, startOver }) => reading && !startOver ? [reading] : []));
  }

  /** Returns whether the new reading was kept. */
  async #read(
    repo: RepoRecord,
    tracked: TrackedWorktree,
    watcher: RepoWatcher,
    objects: Git,
    { isLast }: ReadAttempt,
  ): Promise<boolean> {
    const { id, checkout: { path, head }, stale = false, startOver } = tracked;
    const previous = startOver ? undefined : tracked.reading;
    tracked.stale = false;
    if (head === null) {
      tracked.reading = undefined;
      return true;
    }
    if (startOver || tracked.configStamp !== this.#configStamp) await this.scratch.forget(path);
    tracked.configStamp = this.#configStamp;
    const gitDir = await gitDirOf(path);
    const branch = tracked.checkout.branch ?? await suspendedBranch(gitDir);
    await this.#followLandedBase(id, repo.id);
    const { base: remembered, work, merged } = this.#records.get(id) ?? {};
    const names = [...remembered ? [remembered] : [], repo.settings.defaultBranch];
    const base = await resolveBase(this.#git, this.refs, names, branch);

    const location = { path, gitDir, branch, head, base, merged, pushed: this.refs.pushed(branch) };
    const reading = await readWorktree(this.scratch, location, { previous, stale, work, objects });
    const isNewStatus = reading.status !== previous?.status;
    if (isNewStatus && !isLast && await resolveCommit(this.#git.at(path), "HEAD") !== head) {
      Object.assign(tracked, { reading: previous, stale: true });
      return false;
    }
    tracked.reading = reading;
    if (isNewStatus) await watcher.track(path, gitDir, reading.status.ignored);
    if (reading.ahead > 0 && !base.isOwn && (work?.commit !== head || work.branch !== branch)) {
      await amend(this.#records, { id, repoId: repo.id }, { work: { branch, commit: head } });
    }
    const snoozedWork = this.#records.get(id)?.snoozedWork;
    if (snoozedWork && snoozedWork !== workDigestOf(reading)) {
      await amend(this.#records, { id, repoId: repo.id }, { snoozedWork: undefined });
    }
    return true;
  }
}
