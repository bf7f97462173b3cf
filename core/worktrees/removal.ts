// Removing a worktree: what stands in the way, and the steps to the trash.

import type { Cleanup, Removal } from "../../protocol/trash.ts";
import { submodulesWithOnlyCopies } from "../git/submodules.ts";
import { adminDirOf } from "../git/worktree.ts";
import { newId } from "../platform/ids.ts";
import { isWithin } from "../platform/paths.ts";
import { messageOf, Refusal } from "../platform/refusal.ts";
import { handOnBase } from "./bases.ts";
import type { WorktreeServices } from "./mod.ts";
import { countOf, someOf } from "./names.ts";
import { tearDown } from "./teardown.ts";
import { pin } from "./trash/pin.ts";
import { pinRef, type TrashRecord } from "./trash/record.ts";
import { labelOf, type WorktreeHandle } from "./worktrees.ts";

export interface RemovalOptions {
  force?: boolean;
  /** A Claude of ours that has nothing to do is no obstacle. It is ended, and can be resumed after a restore. */
  endIdle?: boolean;
}

export function remove(services: WorktreeServices, id: string, options: RemovalOptions = {}): Promise<Removal> {
  const { worktrees, worktreeSessions, setup, scripts, trash, checkpoints } = services;
  const endWork = async (): Promise<void> => {
    await setup.stop(id);
    await Promise.all([scripts.stop({ worktreeId: id, name: "check" }), scripts.stop({ worktreeId: id, name: "run" })]);
    await worktreeSessions.endAllIn(id);
    // A turn that this has ended is saved while its files are still there.
    await checkpoints.inOrder(id, () => {});
  };
  return worktrees.claim(id, "being removed", async () => {
    const first = await worktrees.tryInspect(id);
    const refusal = await obstacle(services, first, options);
    if (refusal) throw refusal;
    let entry = await describe(services, first, newId(), null);
    await trash.journal(entry);
    try {
      await protect(first, entry);
      await endWork();
      const warning = await tearDown(services, first);
      return await first.tracker.writes(async () => {
        // Teardown can take long enough for a session or a setup to be started meanwhile.
        await endWork();
        // A session on its way out, or the hook, may have committed or staged something more.
        const last = await worktrees.tryInspect(id);
        entry = await describe(services, last, entry.id, warning);
        entry.warning = [warning, await protect(last, entry)].filter(Boolean).join("\n") || null;
        await trash.journal(entry);
        await handOnBase(services, last.tracker, last.worktree);
        await last.tracker.keepingRecord(id, () => trash.take(entry));
        return { trashId: entry.id, warning: entry.warning };
      });
    } catch (error) {
      await trash.takeBack(entry);
      throw new Refusal("conflict", `Cannot remove ${labelOf(first.worktree)}: ${messageOf(error)}`);
    }
  });
}

/** Removes every landed worktree that nothing stands in the way of. */
export async function cleanUp(services: WorktreeServices, repoId: string): Promise<Cleanup> {
  await services.repos.current(repoId);
  const result: Cleanup = { removed: [], kept: [] };
  for (const { id } of services.worktrees.list().filter((it) => it.repoId === repoId && it.landed && !it.main)) {
    await remove(services, id, { endIdle: true }).then(
      (removal) => result.removed.push(removal),
      (error: unknown) => result.kept.push({ worktreeId: id, reason: messageOf(error) }),
    );
  }
  return result;
}

export async function unlock({ worktrees, repos }: WorktreeServices, id: string): Promise<void> {
  const { repoId, path } = worktrees.get(id);
  const tracker = repos.tracker(repoId);
  await tracker.git.run(["worktree", "unlock", path]);
  await tracker.refresh();
}

async function obstacle(
  { worktrees, worktreeSessions }: WorktreeServices,
  { git, tracker, worktree, reading }: WorktreeHandle,
  { force, endIdle }: RemovalOptions,
): Promise<Refusal | null> {
  const refusal = (reason: string, code: string): Refusal =>
    new Refusal("conflict", `Cannot remove ${labelOf(worktree)}: ${reason}`, code);
  const { id, path, main, locked, ahead, landed, operation, setup, problem } = worktree;
  if (main) return refusal("it is the repository's main checkout", "main_checkout");
  if (locked !== undefined) return refusal(`it is locked${locked && ` (${locked})`}. Unlock it first`, "locked");
  const inner = worktrees.list().find((other) => other.id !== id && isWithin(other.path, path));
  if (inner) return refusal(`the worktree "${inner.path}" lies inside it. Remove that one first`, "nested");
  if (force) return null;

  const onlyCopies = reading
    ? await submodulesWithOnlyCopies({ git, adminDir: reading.gitDir, gitDir: tracker.record.gitDir })
    : [];
  const uncommitted = reading ? [...reading.status.changed, ...reading.status.nested] : [];
  const sessions = worktreeSessions.liveIn(id)
    .filter(({ managed, activity, queue }) => !(endIdle && managed && activity === "idle" && queue.length === 0)).map((
      { title, command },
    ) => `"${title ?? command}"`);
  const reasons = [
    !reading && (problem ? `a state that cannot be read (${problem})` : "no commit yet"),
    uncommitted.length > 0 && `uncommitted changes (${someOf(uncommitted)})`,
    ahead > 0 && !landed && countOf(ahead, "unlanded commit"),
    onlyCopies.length > 0 && `the only copy of commits in a submodule (${someOf(onlyCopies)})`,
    operation && `a ${operation} in progress`,
    setup === "running" && "a setup hook running",
    sessions.length > 0 && `${sessions.length === 1 ? "a live session" : "live sessions"} (${someOf(sessions)})`,
  ].filter((reason) => typeof reason === "string");
  return reasons.length === 0 ? null : refusal(`it has ${new Intl.ListFormat("en").format(reasons)}`, "needs_force");
}

async function describe(
  { worktrees }: WorktreeServices,
  handle: WorktreeHandle,
  id: string,
  warning: string | null,
): Promise<TrashRecord> {
  const { worktree, reading, tracker: { record: repo, state: { refs } } } = handle;
  const adminDir = reading?.gitDir ?? await adminDirOf(repo.gitDir, worktree.path);
  const branch = refs.local(worktree.branch);
  const bases = [
    repo.settings.defaultBranch,
    ...worktrees.list().filter((it) => it.repoId === repo.id).map((it) => it.base),
  ];
  const isBase = bases.some((name) => refs.find(name)?.branch === worktree.branch);
  return {
    ...{ id, state: "removing", removedAt: Date.now(), bytes: null, warning },
    ...{ repoName: repo.name, repoPath: repo.path, gitDir: repo.gitDir },
    ...{ path: worktree.path, adminDir, branch: worktree.branch },
    tip: branch?.commit ?? null,
    upstream: branch?.upstream ?? null,
    dropBranch: !!reading && worktree.landed && branch?.commit === reading.head && !isBase,
    kept: { ...worktrees.records.get(worktree.id), repoId: repo.id },
  };
}

/** Pins its objects. A worktree that is too broken for that yields a warning, and is still moved aside whole. */
async function protect({ git, reading, tracker }: WorktreeHandle, entry: TrashRecord): Promise<string | null> {
  try {
    await pin(reading ? git : tracker.git.with({ GIT_DIR: entry.adminDir }), entry.adminDir, pinRef(entry));
    return null;
  } catch (error) {
    if (reading) throw error;
    return `Git may in time collect what was only staged, or is on no branch: ${messageOf(error)}`;
  }
}
