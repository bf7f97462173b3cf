// Telling a task's agent what a sibling has changed in the files where the two conflict.

import type { Delivery } from "../../protocol/changes.ts";
import { fenced, handBack, type HandBackServices } from "../worktrees/hand_back.ts";
import { someOf } from "../worktrees/names.ts";
import { refuse } from "../worktrees/refuse.ts";
import { labelOf } from "../worktrees/worktrees.ts";

const MAX_FILES = 20;
const MAX_DIFF_CHARS = 12_000;

export async function tellAboutSibling(
  services: HandBackServices,
  id: string,
  siblingId: string,
  requestId?: string,
): Promise<Delivery> {
  const { tracker, worktree: sibling, reading: { fork, snapshot } } = await services.worktrees.inspect(siblingId);
  const files = services.worktrees.get(id).conflicts.find(({ worktreeId }) => worktreeId === siblingId)?.files ??
    refuse(`tell the agent about ${labelOf(sibling)}`, "the two no longer conflict");
  const git = tracker.state.scratch.diffGit.with({ GIT_LITERAL_PATHSPECS: "1" });
  const diff = await git.run(["diff-tree", "-r", "-p", fork, snapshot.commit, "--", ...files.slice(0, MAX_FILES)]);
  const text = [
    `Another task, ${labelOf(sibling)}, changes ${someOf(files, MAX_FILES)} in a way that conflicts with your work. ` +
    `It has not landed yet. ${diff.length > MAX_DIFF_CHARS ? "The start of its" : "Its"} changes to those files:`,
    fenced(diff.slice(0, MAX_DIFF_CHARS).toWellFormed()),
    "If you can, change your work so that both can land. Do not copy its changes, and do not edit its worktree.",
  ];
  return await handBack(services, id, text.join("\n\n"), requestId);
}
