// The demo's shop: its application, run in the worktree whose change shows on its page, and its check.

import type { Api } from "../../protocol/rest.ts";
import type { Worktree } from "../../protocol/worktrees.ts";
import { CHECK_SHOP, RUN_SHOP } from "./repositories.ts";

export async function runShop(api: Api, { id, repoId }: Worktree): Promise<void> {
  await api.patch(`/repos/${repoId}`, { run: RUN_SHOP, check: CHECK_SHOP, autoCheck: true });
  await api.post(`/worktrees/${id}/run`);
}

/** The task that adds up the prices passes, and the other one fails. */
export async function checkShop(api: Api, worktrees: Worktree[]): Promise<void> {
  for (const { id } of worktrees) await api.post(`/worktrees/${id}/check`);
}
