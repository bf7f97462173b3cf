// Where a trashed worktree goes back to, overwriting nothing.

import { basename, join } from "node:path";
import { clashingBranch } from "../../git/refs.ts";
import { listCheckouts } from "../../git/worktree.ts";
import { isTaken } from "../../platform/paths.ts";
import { firstFree, firstFreePath } from "../names.ts";
import type { Tracker } from "../../repos/tracker.ts";
import type { Place, TrashRecord } from "./record.ts";

/** The old names wherever they are still free. A branch is free if it is as it was left, and checked out nowhere. */
export async function freePlace({ git, state, record }: Tracker, entry: TrashRecord): Promise<Place> {
  const checkouts = await listCheckouts(git);
  const renamed = (name: string, isUsed: (name: string) => boolean, stem = name): string =>
    isUsed(name) ? firstFree(`${stem}-restored`, isUsed) : name;
  const held = new Set([...checkouts, ...state.rows(record)].map(({ branch }) => branch));
  const branchIsUsed = (name: string): boolean =>
    held.has(name) || (!!clashingBranch(state.refs, name) && state.refs.local(name)?.commit !== entry.tip);
  const { branch } = entry;
  // No name in the folder `a/` is free while there is a branch `a`.
  const isFolderTaken = branch && branch.startsWith(`${clashingBranch(state.refs, branch)?.name}/`);
  return {
    path: await restoredPath(entry.path, checkouts.map(({ path }) => path)),
    adminDir: await restoredPath(join(record.gitDir, "worktrees", basename(entry.adminDir)), []),
    branch: branch && renamed(branch, branchIsUsed, isFolderTaken ? branch.replaceAll("/", "-") : branch),
  };
}

async function restoredPath(path: string, reserved: string[]): Promise<string> {
  return reserved.includes(path) || await isTaken(path) ? await firstFreePath(`${path}-restored`, reserved) : path;
}

/** A deleted branch's reflog is gone, and with it the proof that the branch had work. */
export function keptWork({ kept, dropBranch, tip }: TrashRecord, { branch }: Place): TrashRecord["kept"]["work"] {
  const commit = dropBranch ? tip : kept.work?.commit;
  return commit ? { branch, commit } : undefined;
}
