// A new task that starts where another one stood before or after one of its turns.

import type { TaskFromTurn } from "../../../protocol/turns.ts";
import type { Task } from "../../../protocol/worktrees.ts";
import { captureCheckpoint, readCheckpoint } from "../../git/checkpoint.ts";
import { restoreFiles, restoreIndex } from "../../git/restore.ts";
import { planFiles } from "../../git/restore_plan.ts";
import type { Git } from "../../git/run.ts";
import type { WorktreeServices } from "../mod.ts";

/** It gets the commits and the uncommitted work of that moment, and the same base. */
export async function startTaskFromTurn(
  { worktrees, checkpoints, turns, tasks }: WorktreeServices,
  { worktreeId, turnId }: { worktreeId: string; turnId: string },
  { from = "before", ...task }: TaskFromTurn,
  requestId?: string,
): Promise<Task> {
  const { repoId, agent, base, folder } = worktrees.get(worktreeId);
  const target = await readCheckpoint(checkpoints.git(worktreeId), turns.checkpointOf(worktreeId, turnId, from));
  const fill = async (git: Git): Promise<void> => {
    const now = await captureCheckpoint(git, checkpoints.directory);
    await restoreFiles(git, checkpoints.directory, await planFiles(git, now, target, () => true));
    if (!target.isMidOperation) await restoreIndex(git, now, target, () => true);
  };
  return await tasks.start({ ...task, repoId, agent, base, folder, origin: { commit: target.head, fill } }, requestId);
}
