// The demo's running application: the shop, in the worktree whose change shows on its page.

import type { Api } from "../../protocol/rest.ts";
import type { Worktree } from "../../protocol/worktrees.ts";
import { RUN_SHOP } from "./repositories.ts";

export async function runShop(api: Api, { id, repoId }: Worktree): Promise<void> {
  await api.patch(`/repos/${repoId}`, { run: RUN_SHOP });
  await api.post(`/worktrees/${id}/run`);
}
