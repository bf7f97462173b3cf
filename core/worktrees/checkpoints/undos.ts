// The steps that overwrite a worktree's files. Each saves a checkpoint first, and going back to that is its undo.

import { isDeepStrictEqual } from "node:util";
import type { Restored, SkippedPath, Undo } from "../../../protocol/turns.ts";
import { type Checkpoint, commitCheckpoint, readCheckpoint } from "../../git/checkpoint.ts";
import { restoreFiles, restoreHead, restoreIndex } from "../../git/restore.ts";
import { type FilePlan, planFiles, type Scope } from "../../git/restore_plan.ts";
import type { Git } from "../../git/run.ts";
import { changedEntries } from "../../git/tree_entries.ts";
import { convertedPaths, copyVerbatim, differingCopies } from "../../git/verbatim.ts";
import { newId } from "../../platform/ids.ts";
import type { Log } from "../../platform/log.ts";
import { messageOf, Refusal } from "../../platform/refusal.ts";
import type { Dependencies } from "../dependencies.ts";
import { refuse } from "../refuse.ts";
import { type Inspection, labelOf } from "../worktrees.ts";
import type { Checkpoints } from "./checkpoints.ts";
import { whyFilesOnly } from "./head_move.ts";
import type { UndoRecord } from "./records.ts";

/** So that an undo fits in one row of the store. */
const MAX_SKIPPED = 500;

const WHY_NOT_DISCARDED: Record<SkippedPath["reason"], string> = {
  too_large: "is too large or cannot be read, so no copy could be kept for Undo",
  repository: "is a git repository of its own",
  ignored: "is ignored by git, and ignored files are never touched",
  in_the_way: "cannot be written, because other files are in its place",
};

export interface Step extends Pick<UndoRecord, "kind" | "summary" | "paths" | "backTo"> {
  target: Checkpoint;
}

export class Undos {
  readonly #checkpoints: Checkpoints;
  readonly #deps: Dependencies;

  constructor(checkpoints: Checkpoints, deps: Dependencies) {
    this.#checkpoints = checkpoints;
    this.#deps = deps;
  }

  /** Newest first. */
  list(worktreeId: string): Undo[] {
    return this.#checkpoints.undosOf(this.#deps.worktrees.get(worktreeId).id).reverse().flatMap((undo) => {
      const { id, kind, summary, at, state, filesOnly, skipped } = undo;
      return state === "writing" ? [] : { id, kind, summary, at, state, filesOnly, skipped };
    });
  }

  /** Takes the step that `choose` works out from how the worktree is. `verb` completes "Cannot … the worktree". */
  perform(
    worktreeId: string,
    verb: string,
    choose: (inspection: Inspection, now: Checkpoint) => Promise<Step>,
  ): Promise<Restored> {
    return this.#deps.worktrees.act(
      worktreeId,
      "going back to a checkpoint",
      (inspection) =>
        this.#checkpoints.inOrder(worktreeId, async () => {
          const action = `${verb} ${labelOf(inspection.worktree)}`;
          this.#refuseIfBusy(action, inspection);
          const now = await this.#checkpoints.capture(worktreeId);
          if (now.isMidOperation) {
            const what = inspection.reading.operation ?? "merge";
            refuse(action, `a ${what} is in progress in it. Finish or abort that first`, "operation_in_progress");
          }
          return await this.#take(action, inspection, now, await choose(inspection, now));
        }),
    );
  }

  /** Undoing a discard brings back only its file. This is a step like any other, with an undo of its own. */
  async undo(worktreeId: string, undoId: string): Promise<Restored> {
    const find = (): UndoRecord | undefined => this.#checkpoints.undosOf(worktreeId).find(({ id }) => id === undoId);
    const restored = await this.perform(worktreeId, "undo that in", async () => {
      const undo = find();
      if (!undo) throw new Refusal("not_found", `There is no undo "${undoId}" in this worktree. It may be too old`);
      const summary = undo.summary.startsWith("Undid: ") ? undo.summary.slice(7) : `Undid: ${undo.summary}`;
      const target = await this.#checkpoints.read(worktreeId, undo.before, undo.at);
      return { kind: "undo", summary, paths: undo.paths, target, backTo: undo.paths ? undefined : undo.at };
    });
    const undone = find();
    if (undone) await this.#checkpoints.saveUndo(worktreeId, { ...undone, state: "undone" });
    return restored;
  }

  /** Finishes each step that an earlier daemon was killed in, unless someone has worked there since. */
  async recover(log: Log): Promise<void> {
    for (const { id } of this.#deps.worktrees.list()) {
      for (const undo of this.#checkpoints.undosOf(id).filter(({ state }) => state === "writing")) {
        await this.#checkpoints.inOrder(id, async () => {
          const isDone = await this.#finish(id, undo).catch(log.failure("checkpoint.recover", { worktreeId: id }));
          await this.#checkpoints.saveUndo(id, { ...undo, state: isDone ? "done" : "cut_short" });
        }).catch(log.failure("checkpoint.recover", { worktreeId: id }));
      }
    }
  }

  #refuseIfBusy(action: string, { worktree }: Pick<Inspection, "worktree">): void {
    this.#deps.worktreeSessions.refuseIfBusy(action, worktree);
    const isSettingUp = this.#deps.scripts.isRunning({ worktreeId: worktree.id, name: "setup" });
    if (isSettingUp) refuse(action, "its setup is running. Wait for it, or stop it", "setup_unfinished");
  }

  async #take(action: string, inspection: Inspection, now: Checkpoint, step: Step): Promise<Restored> {
    const { git, worktree: { id: worktreeId } } = inspection;
    const { kind, summary, paths, backTo } = step;
    // The index of another commit would stage the difference between the two.
    const target = paths && step.target.head !== now.head
      ? { ...step.target, index: now.index, intended: now.intended }
      : step.target;
    const filesOnly = paths ? null : await whyFilesOnly(this.#deps.worktrees, inspection, now, target);
    const plan = await planFiles(git, now, target, scopeOf(paths));
    if (kind === "discard" && plan.skipped[0]) {
      refuse(action, `"${plan.skipped[0].path}" ${WHY_NOT_DISCARDED[plan.skipped[0].reason]}`);
    }
    const skipped = plan.skipped.slice(0, MAX_SKIPPED);

    // A request that comes twice gets the undo of the first, which is the one that brings something back.
    const last = this.#checkpoints.undosOf(worktreeId).at(-1);
    const commit = await commitCheckpoint(git, target);
    const isRepeat = last?.target === commit && last.kind === kind && last.state === "done";
    if (isRepeat && await isInPlace(git, now, filesOnly ? now : target, plan)) {
      return { undoId: last.id, filesOnly, skipped };
    }

    const undo = {
      ...{ id: newId(), kind, summary, paths, backTo, filesOnly, skipped },
      at: Math.max(Date.now(), (last?.at ?? 0) + 1),
      ...{ before: await commitCheckpoint(git, await withOverwritten(git, now, plan)), target: commit },
    };
    const save = (state: UndoRecord["state"]): Promise<void> =>
      this.#checkpoints.saveUndo(worktreeId, { ...undo, state });
    // This may have waited for a checkpoint. A prompt that comes from now on is held until the files are in place.
    this.#refuseIfBusy(action, inspection);
    await save("writing");
    try {
      // A `git gc --prune=now` may have taken some of it before it was pinned.
      await git.run(["rev-list", "--objects", "--quiet", undo.before, undo.target, "--not", now.head, "--"]);
      await this.#write(git, undo, now, target, plan);
    } catch (error) {
      await save("cut_short");
      refuse(
        action,
        `${messageOf(error)}\nIt may be half done. Undo on the worktree's page takes it back`,
        "cut_short",
      );
    }
    await save("done");
    return { undoId: undo.id, filesOnly, skipped };
  }

  async #write(
    git: Git,
    { paths, filesOnly }: Pick<UndoRecord, "paths" | "filesOnly">,
    now: Checkpoint,
    target: Checkpoint,
    plan: FilePlan,
  ): Promise<void> {
    await restoreFiles(git, this.#checkpoints.directory, plan);
    if (!filesOnly) await restoreIndex(git, now, target, scopeOf(paths));
    if (!filesOnly && !paths) await restoreHead(git, now, target);
    // Without this, each `git status` would read the restored files again.
    await git.attempt(["update-index", "-q", "--refresh"]);
  }

  /** Only if all that it would overwrite is still as the undo holds it. */
  async #finish(worktreeId: string, undo: UndoRecord): Promise<boolean> {
    const git = this.#checkpoints.git(worktreeId);
    this.#refuseIfBusy("finish going back", { worktree: this.#deps.worktrees.get(worktreeId) });
    const [before, target] = [await readCheckpoint(git, undo.before), await readCheckpoint(git, undo.target)];
    const now = await this.#checkpoints.capture(worktreeId);
    const plan = await planFiles(git, now, target, scopeOf(undo.paths));
    const changedSince = new Set((await changedEntries(git, before.files, now.files)).map(({ path }) => path));
    const isAsLeft = (part: "head" | "branch" | "index"): boolean => [before[part], target[part]].includes(now[part]);
    const isUndisturbed = !now.isMidOperation && isAsLeft("head") && isAsLeft("branch") && isAsLeft("index") &&
      !plan.changes.some(({ path }) => changedSince.has(path));
    if (isUndisturbed) await this.#write(git, undo, now, target, plan);
    return isUndisturbed;
  }
}

function scopeOf(paths: string[] | undefined): Scope {
  return (path) => paths?.includes(path) ?? true;
}

/** With exact copies of the committed files that `plan` overwrites. A checkpoint has those only of uncommitted ones. */
async function withOverwritten(git: Git, now: Checkpoint, plan: FilePlan): Promise<Checkpoint> {
  const converted = await convertedPaths(git, plan.changes.flatMap(({ path, from }) => from ? path : []));
  const copies = await copyVerbatim(git, [...converted, ...plan.verbatim.map(([path]) => path)]);
  return { ...now, verbatim: [...new Map([...now.verbatim, ...copies])] };
}

async function isInPlace(git: Git, now: Checkpoint, target: Checkpoint, plan: FilePlan): Promise<boolean> {
  const parts = ["head", "branch", "index", "intended"] as const;
  return plan.changes.length === 0 && parts.every((part) => isDeepStrictEqual(now[part], target[part])) &&
    (await differingCopies(git, plan.verbatim)).length === 0;
}
