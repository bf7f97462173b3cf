// Bringing a worktree back from the trash, and saying where it is now.

import { branchName } from "../../../protocol/standing.ts";
import type { Worktree } from "../../../protocol/worktrees.ts";
import type { DaemonApi } from "../../client/api.ts";
import { navigate } from "../../shell/navigate.ts";
import { toast } from "../../ui/toast.tsx";

export async function restore(api: DaemonApi, trashId: string): Promise<Worktree> {
  const worktree = await api.trash.restore(trashId);
  const page = `/worktrees/${worktree.id}`;
  const open = location.pathname === page ? undefined : { label: "Open", run: () => navigate(page) };
  toast(
    `Restored ${branchName(worktree)}${open && worktree.setup === "offered" ? ". Open it to run setup again" : ""}`,
    open,
  );
  return worktree;
}
