// Putting a task aside: it leaves To review until its work changes.

import type { Worktree } from "../../protocol/worktrees.ts";
import { workDigestOf } from "../repos/reading.ts";
import type { Dependencies } from "./dependencies.ts";

export async function setSnoozed({ worktrees }: Dependencies, id: string, snoozed: boolean): Promise<Worktree> {
  const { reading, tracker } = await worktrees.inspect(id);
  await worktrees.amend(id, { snoozedWork: snoozed ? workDigestOf(reading) : undefined });
  await tracker.refresh();
  return worktrees.get(id);
}
