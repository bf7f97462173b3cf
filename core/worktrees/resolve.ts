// Handing a conflict to Claude.

import type { Delivery } from "../../protocol/changes.ts";
import { mergeAll } from "../git/merge.ts";
import { withSquashAsMerge } from "../git/squash.ts";
import { Refusal } from "../platform/refusal.ts";
import type { Dependencies } from "./dependencies.ts";
import { someOf } from "./names.ts";
import { refuse } from "./refuse.ts";
import { missingTips } from "./update.ts";
import { type Inspection, labelOf } from "./worktrees.ts";

const MAX_NAMED_FILES = 50;

/** Asks Claude to finish what git has stopped in, or else to make the merges that Update could not. */
export async function askToResolve({ worktrees, worktreeSessions }: Dependencies, id: string): Promise<Delivery> {
  const inspection = await worktrees.inspect(id);
  const request = inspection.reading.operation ? finishRequest(inspection) : await mergeRequest(inspection);
  const text = `${request}. Keep the intent of both sides, check that the result works, and commit.`;
  return await worktreeSessions.tell(id, text);
}

function finishRequest({ worktree, reading: { operation, status: { unmerged } } }: Inspection): string {
  if (operation === "bisect") refuse(`resolve conflicts in ${labelOf(worktree)}`, "a bisect is in progress in it");
  const where = unmerged.length > 0 ? `, and resolve its conflicts in ${someOf(unmerged, MAX_NAMED_FILES)}` : "";
  return `Finish the ${operation} that is in progress here${where}`;
}

async function mergeRequest(inspection: Inspection): Promise<string> {
  const { tracker, worktree, reading: { base, snapshot, own } } = inspection;
  const git = tracker.state.scratch.git.at(worktree.path);
  const tips = await missingTips(inspection);
  const commits = await Promise.all(tips.map(({ commit }) => withSquashAsMerge(git, commit, own.unmergedSquash)));
  // The tips may also conflict with each other, as a local base does with a remote one that has diverged.
  const sides = [snapshot.commit, ...commits];
  const pairs = sides.flatMap((ours, index) =>
    sides.slice(index + 1).map((theirs): [string, string] => [ours, theirs])
  );
  const files = new Set((await mergeAll(git, pairs)).flatMap(({ conflicts }) => conflicts));
  if (files.size === 0) throw new Refusal("conflict", `${labelOf(worktree)} no longer conflicts with "${base.name}"`);
  const names = new Intl.ListFormat("en").format(tips.map(({ name }) => name));
  return `Merge ${names} into this branch and resolve the conflicts, which are in ${
    someOf([...files], MAX_NAMED_FILES)
  }`;
}
