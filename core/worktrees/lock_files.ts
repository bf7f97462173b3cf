// The files in which a package manager pins its dependencies. When one changes, what setup installed may be out of date.

import { type Git, records } from "../git/run.ts";

const LOCK_FILE =
  /(\.lock|\.lockb|\.lockfile|[.-]lock\.(json|yaml|hcl)|(^|\/)(go\.sum|npm-shrinkwrap\.json|Package\.resolved))$/;

export function isLockFile(path: string): boolean {
  return LOCK_FILE.test(path);
}

/** Those that were added, changed or deleted between two commits or trees. */
export async function changedLockFiles(git: Git, from: string, to: string): Promise<string[]> {
  const changed = await git.run(["diff-tree", "-r", "-z", "--name-only", "--no-renames", "--end-of-options", from, to]);
  return records(changed).filter(isLockFile);
}
