// Every landing that is queued or has ended. A record is also the journal of its steps.

import { Emitter } from "../../protocol/emitter.ts";
import { hasEnded, type QueuedLanding } from "../../protocol/landings.ts";
import type { Context } from "../context.ts";
import { Refusal } from "../platform/refusal.ts";
import type { Table } from "../platform/store/table.ts";
import type { BaseMove } from "../worktrees/landing.ts";
import type { Worktrees } from "../worktrees/worktrees.ts";

/** For each repository. Older ones can still be reverted with git. */
const MAX_ENDED = 100;
/** A hook's error can be of any length, and a row of the store cannot. */
const MAX_REASON_CHARS = 4000;

export interface LandingRecord extends QueuedLanding {
  /** The `version` of the work that the user saw. */
  seenVersion: string;
  /** That work's version now. Merging the base in can change it. */
  version: string;
  /** The base's commits that the work rested on when it first joined. */
  restOn: string[];
  /** For committing what is uncommitted. */
  subject: string;
  message?: string;
  mayFix: boolean;
  withoutIncoming?: boolean;
  /** The worktree that has to land first. */
  after?: string;
  /** Saved before the branch moves to it, so that after a crash it is still known as the queue's own. */
  merge?: { commit: string; lockFiles: string[] };
  ranSetup?: boolean;
  /** The files and script that the queue has asked a check of. */
  checkedSubject?: string;
  /** Saved before the base moves. */
  move?: BaseMove & { parent: string; remarks: string[] };
  /** What its agent is asked. It has a `sessionId` once that was delivered. */
  fix?: { requestId: string; text: string; at: number; sessionId?: string; hasTurnEnded?: boolean };
  /** Its worktree is removed once it has landed. Dropped when that has been tried. */
  removesWorktree?: boolean;
  /** The landing that reverts this one. */
  revertId?: string;
  /** No notification has told of its present state yet. */
  isNews?: boolean;
}

export class LandingRecords {
  readonly changed: Emitter<LandingRecord> = new Emitter();
  readonly #context: Context;
  readonly #worktrees: Worktrees;
  readonly #table: Table<LandingRecord>;

  constructor(context: Context, worktrees: Worktrees) {
    [this.#context, this.#worktrees] = [context, worktrees];
    this.#table = context.store.table("landings");
    for (const { worktreeId } of this.list()) this.show(worktreeId);
  }

  /** In the order of the queue. */
  list(repoId?: string): LandingRecord[] {
    return this.#table.values().filter((it) => !repoId || it.repoId === repoId).sort((a, b) => a.joinedAt - b.joinedAt);
  }

  find(id: string | undefined): LandingRecord | undefined {
    return this.#table.get(id ?? "");
  }

  get(id: string, repoId?: string): LandingRecord {
    const record = this.find(id);
    if (record && (!repoId || record.repoId === repoId)) return record;
    throw new Refusal("not_found", `There is no landing "${id}" in this repository`);
  }

  latestOf(worktreeId: string): LandingRecord | undefined {
    return this.list().findLast((it) => it.worktreeId === worktreeId);
  }

  /** Readers see it at once. It is taken back if it cannot be saved, since no step may outrun its journal. */
  async save(record: LandingRecord): Promise<void> {
    const ended = this.list(record.repoId).filter((it) => hasEnded(it) && it.id !== record.id);
    const saving = this.#table.set(record.id, record);
    this.show(record.worktreeId);
    await saving.finally(() => {
      this.show(record.worktreeId);
      this.#context.topics.publish(`landings:${record.repoId}`);
    });
    this.changed.emit(record);
    await Promise.all(ended.slice(0, -MAX_ENDED).map(({ id }) => this.#table.delete(id)));
  }

  amend(id: string, change: Partial<LandingRecord>): Promise<void> {
    return this.save({ ...this.get(id), ...change });
  }

  /** Gives it a new state or reason. The same ones again change nothing, so they are not reported again. */
  async mark(id: string, change: Pick<LandingRecord, "state"> & Partial<LandingRecord>): Promise<void> {
    const before = this.get(id);
    const { state, cause = null, needsUser = false } = change;
    const reason = change.reason?.slice(0, MAX_REASON_CHARS).toWellFormed() ?? null;
    if (state === before.state && reason === before.reason) return;
    const isNews = needsUser || state === "landed";
    await this.amend(id, { ...change, reason, cause, needsUser, isNews, changedAt: Date.now() });
  }

  /** Puts the worktree's landing in its row, for as long as there is something to do or to watch. */
  show(worktreeId: string): void {
    const record = this.latestOf(worktreeId);
    const isShown = record && (!hasEnded(record) || record.needsUser);
    this.#worktrees.annotate(worktreeId, { landing: isShown ? publicPart(record) : undefined });
  }
}

export function publicPart(record: LandingRecord): QueuedLanding {
  const { id, repoId, worktreeId, name, target, method, state, reason, cause, commit } = record;
  const { joinedAt, changedAt, needsUser } = record;
  return { id, repoId, worktreeId, name, target, method, state, reason, cause, commit, joinedAt, changedAt, needsUser };
}
