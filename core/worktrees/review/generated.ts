// Which changed files a program wrote. People seldom read those line by line.

import type { FileChange } from "../../../protocol/changes.ts";
import { type Git, nulTerminated } from "../../git/run.ts";
import { isLockFile } from "../lock_files.ts";

const BUILT_FILE = /(\.min\.(js|css)|\.(js|css)\.map|\.pb\.go|_pb2\.py|\.generated\.\w+)$/;

/** A refresh keeps the files that did not change, so git is asked only about the others while the rules stay. */
const verdicts = new WeakMap<FileChange, { rules: string; isGenerated: boolean }>();

/** By its name, unless `linguist-generated` in `.gitattributes` says otherwise. `git` runs in the worktree. */
export async function findGenerated(git: Git, head: string, files: FileChange[]): Promise<Set<string>> {
  const rules = [head, ...files.flatMap(({ path, version }) => path.endsWith(".gitattributes") ? version : [])].join();
  const unknown = files.filter((file) => verdicts.get(file)?.rules !== rules);
  const generated = await askGit(git, unknown);
  for (const file of unknown) verdicts.set(file, { rules, isGenerated: generated.has(file.path) });
  return new Set(files.filter((file) => verdicts.get(file)?.isGenerated).map(({ path }) => path));
}

async function askGit(git: Git, files: FileChange[]): Promise<Set<string>> {
  if (files.length === 0) return new Set();
  const input = nulTerminated(files.map(({ path }) => path));
  const output = await git.run(["check-attr", "-z", "--stdin", "linguist-generated"], { input });
  const generated = new Set<string>();
  for (const [, path = "", value] of output.matchAll(/([^\0]*)\0[^\0]*\0([^\0]*)\0/g)) {
    const byName = value === "unspecified" && (isLockFile(path) || BUILT_FILE.test(path));
    if (byName || value === "set" || value === "true") generated.add(path);
  }
  return generated;
}
