// Where a worktree's scripts run, and what they are told.

import type { Worktree } from "../../protocol/worktrees.ts";
import type { ScriptSpec } from "../scripts/script_runner.ts";
import type { Dependencies } from "./dependencies.ts";
import type { Worktrees } from "./worktrees.ts";

/** Below the ports that the system hands out itself. Each worktree gets the first of ten. */
const PORTS = { first: 20_000, step: 10, count: 1000 };

export async function scriptSpec(
  { repos, worktrees }: Dependencies,
  worktree: Worktree,
  text: string,
): Promise<ScriptSpec> {
  const { path, settings } = repos.tracker(worktree.repoId).record;
  const env = {
    ARBORETUM_REPO: path,
    ARBORETUM_WORKTREE: worktree.path,
    ARBORETUM_BRANCH: worktree.branch ?? "",
    ARBORETUM_PORT: String(await reservePort(worktrees, worktree.id)),
  };
  return { text, cwd: worktree.path, env, timeoutSeconds: settings.hookTimeoutSeconds };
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
