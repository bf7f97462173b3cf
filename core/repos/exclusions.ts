// Work that lies in a worktree, but that git would not commit or land.

import type { Exclusion } from "../../protocol/changes.ts";
import type { Reading } from "./reading.ts";

/** Claude makes worktrees inside the main checkout. Those are among `worktreePaths`, and have reviews of their own. */
export function exclusionsOf({ path: root, status }: Reading, marked: string[], worktreePaths: string[]): Exclusion[] {
  const because = (reason: Exclusion["reason"], paths: string[]): Exclusion[] =>
    paths.map((path) => ({ path, reason }));
  return [
    ...because("repository", status.nested.filter((path) => !worktreePaths.includes(`${root}/${path}`))),
    ...because("submodule", status.dirtySubmodules),
    ...because("marked", marked),
  ];
}
