// Which changed files a program wrote. People seldom read those line by line.

import type { FileChange } from "../../../protocol/changes.ts";
import { type Git, nulTerminated } from "../../git/run.ts";

const LOCK_FILE =
  /(\.lock|\.lockb|\.lockfile|[.-]lock\.(json|yaml|hcl)|(^|\/)(go\.sum|npm-shrinkwrap\.json|Package\.resolved))$/;
const BUILT_FILE = /(\.min\.(js|css)|\.(js|css)\.map|\.pb\.go|_pb2\.py|\.generated\.\w+)$/;

const found = new WeakMap<FileChange[], Set<string>>();

/** By its name, unless `linguist-generated` in `.gitattributes` says otherwise. `git` runs in the worktree. */
export async function findGenerated(git: Git, files: FileChange[]): Promise<Set<string>> {
  const known = files.length === 0 ? new Set<string>() : found.get(files);
  if (known) return known;
  const input = nulTerminated(files.map(({ path }) => path));
  const output = await git.run(["check-attr", "-z", "--stdin", "linguist-generated"], { input });
  const generated = new Set<string>();
  for (const [, path = "", value] of output.matchAll(/([^\0]*)\0[^\0]*\0([^\0]*)\0/g)) {
    const byName = value === "unspecified" && (LOCK_FILE.test(path) || BUILT_FILE.test(path));
    if (byName || value === "set" || value === "true") generated.add(path);
  }
  found.set(files, generated);
  return generated;
}
