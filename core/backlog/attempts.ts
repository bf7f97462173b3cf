// Several attempts at one prompt, each a task of its own, and keeping one of them.

import type { Cleanup } from "../../protocol/trash.ts";
import type { NewAttempts, Task } from "../../protocol/worktrees.ts";
import { newId } from "../platform/ids.ts";
import { messageOf, Refusal } from "../platform/refusal.ts";
import type { WorktreeServices } from "../worktrees/mod.ts";
import { branchFromPrompt, firstFree } from "../worktrees/names.ts";
import { refuse } from "../worktrees/refuse.ts";
import { remove } from "../worktrees/removal.ts";
import { labelOf } from "../worktrees/worktrees.ts";

const LETTERS = "abcdefgh";
/** The groups of which one attempt is being kept. Two devices that each kept another would otherwise remove both. */
const deciding = new Set<string>();

/** Their branches end in `-a`, `-b` and so on. The same `requestId` again makes only those that are missing. */
export async function startAttempts(
  services: WorktreeServices,
  request: NewAttempts,
  requestId = newId(),
): Promise<Task[]> {
  const { attempts, ...shared } = request;
  const { refs } = (await services.repos.current(shared.repoId)).state;
  const branchesOf = (stem: string): string[] => attempts.map((_, index) => `${stem}-${LETTERS[index]}`);
  const earlier = services.worktrees.list().find(({ attempt }) => attempt?.group === requestId)?.branch?.slice(0, -2);
  const wanted = shared.branch?.trim() || branchFromPrompt(shared.prompt ?? "");
  const stem = earlier ?? firstFree(wanted, (name) => branchesOf(name).some((branch) => refs.find(branch)));

  const tasks: Task[] = [];
  for (const [index, branch] of branchesOf(stem).entries()) {
    const own = { ...shared, ...attempts[index], branch };
    const attempt = { group: requestId, model: own.model ?? null };
    tasks.push(
      await services.tasks.start({ ...own, attempt }, `${requestId}-${index}`).catch((error: unknown) => {
        if (!(error instanceof Refusal) || index === 0) throw error;
        throw new Refusal(error.kind, `${error.message}. The attempts before "${branch}" have started`, error.code);
      }),
    );
  }
  return tasks;
}

/** The others go to the trash with whatever they hold, and their sessions end. */
export async function keepAttempt(services: WorktreeServices, id: string): Promise<Cleanup> {
  const kept = services.worktrees.get(id);
  const action = `keep ${labelOf(kept)}`;
  const group = kept.attempt?.group ?? refuse(action, "it is not one of several attempts");
  if (deciding.has(group)) refuse(action, "an attempt is being kept already", "busy");
  deciding.add(group);
  const result: Cleanup = { removed: [], kept: [] };
  for (const other of services.worktrees.list().filter((it) => it.attempt?.group === group && it.id !== id)) {
    await remove(services, other.id, { force: true }).then(
      (removal) => result.removed.push(removal),
      (error: unknown) => result.kept.push({ worktreeId: other.id, reason: messageOf(error) }),
    );
  }
  deciding.delete(group);
  return result;
}
