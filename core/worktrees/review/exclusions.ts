// Work that lies in a worktree, but that git would not commit or land. The review has to say so.

import type { Exclusion } from "../../../protocol/changes.ts";
import { editedMarkedFiles } from "../../git/marked.ts";
import { exclusionsOf } from "../../repos/exclusions.ts";
import type { Inspection } from "../worktrees.ts";

export async function findExclusions({ git, reading, tracker: { state } }: Inspection): Promise<Exclusion[]> {
  return exclusionsOf(reading, await editedMarkedFiles(git, state.scratch), state.worktreePaths());
}
