// Where a worktree's scripts run, and what they are told.

import type { Worktree } from "../../protocol/worktrees.ts";
import { firstBranch } from "../repos/renames.ts";
import type { ScriptSpec } from "../scripts/script_runner.ts";
import type { Dependencies } from "./dependencies.ts";
import { refuseIfUntrusted } from "./untrusted.ts";
import type { Worktrees } from "./worktrees.ts";

/** Below the ports that the system hands out itself. Each worktree gets the first of ten. */
export const PORTS: Record<"first" | "step" | "count", number> = { first: 20_000, step: 10, count: 1000 };

export async function scriptSpec(deps: Dependencies, worktree: Worktree, text: string): Promise<ScriptSpec> {
  refuseIfUntrusted("run a script in", worktree);
  const timeoutSeconds = deps.repos.tracker(worktree.repoId).record.settings.hookTimeoutSeconds;
  return { text, cwd: worktree.path, env: await worktreeVariables(deps, worktree), timeoutSeconds };
}

/** Its sessions get these too. */
export async function worktreeVariables(
  { repos, worktrees }: Pick<Dependencies, "repos" | "worktrees">,
  worktree: Worktree,
): Promise<Record<string, string>> {
  return {
    ARBORETUM_REPO: repos.tracker(worktree.repoId).record.path,
    ARBORETUM_WORKTREE: worktree.path,
    ARBORETUM_FOLDER: worktree.folder ?? ".",
    ARBORETUM_BRANCH: firstBranch(worktrees.records.get(worktree.id), worktree.branch) ?? "",
    ARBORETUM_PORT: String(await reservePort(worktrees, worktree.id)),
  };
}

async function reservePort(worktrees: Worktrees, id: string): Promise<number> {
  const { records } = worktrees;
  const others = new Set(records.entries().filter(([other]) => other !== id).map(([, { port }]) => port));
  const start = parseInt(id.slice(0, 8), 16);
  const inTurn = Array.from({ length: PORTS.count }, (_, n) => PORTS.first + (start + n) % PORTS.count * PORTS.step);
  const port = [records.get(id)?.port, ...inTurn].find((it) => it && !others.has(it)) ?? PORTS.first;
  await worktrees.amend(id, { port });
  return port;
}
