// Deleting a worktree's dependencies, while nothing is using them.

import type { Freed } from "../../../protocol/disk.ts";
import { isInLine } from "../../../protocol/landings.ts";
import type { Worktree } from "../../../protocol/worktrees.ts";
import type { Dependencies } from "../dependencies.ts";
import { refuse } from "../refuse.ts";
import { setupAfterTeardown } from "../setup.ts";
import { labelOf } from "../worktrees.ts";
import { deleteDependencies } from "./dependency_folders.ts";

export function freeWorktree(deps: Dependencies, id: string, paths: string[]): Promise<Freed> {
  const { worktrees } = deps;
  return worktrees.act(id, "having its dependencies deleted", async ({ git, tracker }) => {
    const refuseIfInUse = (): void => {
      const worktree = worktrees.get(id);
      const obstacle = obstacleToFreeing(deps, worktree);
      if (obstacle) refuse(`delete the dependencies of ${labelOf(worktree)}`, obstacle, "in_use");
    };
    refuseIfInUse();
    let offer: (() => Promise<void>) | undefined;
    const freed = await deleteDependencies(git, paths, async () => {
      // Looking through the folders takes long enough for a session to begin a turn.
      refuseIfInUse();
      const setup = await setupAfterTeardown(tracker, worktrees.records.get(id));
      if (setup?.state !== "offered") return;
      offer = () => worktrees.amend(id, { setup: { ...setup, dependenciesDeleted: true } });
      // On a full disk this can be saved only afterwards.
      await offer().then(() => offer = undefined, () => {});
    });
    await offer?.();
    return freed;
  });
}

export function obstacleToFreeing({ worktreeSessions, scripts }: Dependencies, worktree: Worktree): string | null {
  const { id, main, locked, ports, landing, check, setup } = worktree;
  if (main) return "it is the repository's main checkout";
  if (locked !== undefined) return "it is locked";
  if (setup === "untrusted") return "it holds a fork that is not trusted yet";
  const session = worktreeSessions.liveIn(id).find(({ activity, queue }) => activity !== "idle" || queue.length > 0);
  if (session) return `the session "${session.title ?? session.command}" is using it`;
  const script = scripts.running().find(({ worktreeId }) => worktreeId === id);
  if (script) return `its ${script.name} script is running`;
  if (ports.length > 0) return "a server is running in it";
  if (check?.state === "queued") return "its check is about to run";
  return landing && isInLine(landing) ? "it is in the landing queue" : null;
}
