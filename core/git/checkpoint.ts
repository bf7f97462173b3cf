// A checkpoint: a worktree's HEAD, its index and the files that git does not ignore, as one commit.
//
// It is made from a copy of the index, so it takes no lock that the agent's git needs.

import { cp } from "node:fs/promises";
import { join } from "node:path";
import { isReachable } from "../platform/paths.ts";
import { scaffoldCommit } from "./commits.ts";
import { operationIn } from "./operation.ts";
import { type Git, nulTerminated, records } from "./run.ts";
import { usingIndex } from "./scratch.ts";
import { chooseFiles } from "./size_limits.ts";
import { parseStatus } from "./status.ts";
import { setEntries } from "./tree_entries.ts";
import { convertedPaths, copyVerbatim, type VerbatimCopy } from "./verbatim.ts";
import { gitDirOf } from "./worktree.ts";

const STATUS = [
  ...["status", "--porcelain=v2", "-z", "--no-renames"],
  ...["--untracked-files=all", "--ignored=matching", "--ignore-submodules=dirty"],
];
const SUBJECT = "Arboretum checkpoint\n\n";

export interface Checkpoint {
  head: string;
  /** As `refs/heads/main`. Null if HEAD is detached. */
  branch: string | null;
  /** Two trees: what is staged, and what `git add --all` would stage. */
  index: string;
  files: string;
  /** What `git add --intent-to-add` has marked, which no tree can hold. */
  intended: string[];
  /** A merge or the like was in progress, or conflicts were unresolved. `index` lacks those. */
  isMidOperation: boolean;
  verbatim: VerbatimCopy[];
  /** What was there, and is not in `files`. Each file that was too large comes with a text that changes when it does. */
  leftOut: [path: string, stamp: string][];
  nested: string[];
  ignored: string[];
}

/** `git` runs in the worktree. The copy of the index is kept in `directory` meanwhile. */
export function captureCheckpoint(git: Git, directory: string): Promise<Checkpoint> {
  return usingIndex(git, directory, async (indexed, copy) => {
    const gitDir = await gitDirOf(git.cwd);
    const original = join(gitDir, "index");
    // Git compares the index's time with each file's, to tell whether the file may have changed unnoticed.
    if (await isReachable(original)) await cp(original, copy, { preserveTimestamps: true });
    const [position, output, operation] = await Promise.all([
      git.line(["rev-parse", "HEAD", "HEAD^{tree}", "--symbolic-full-name", "HEAD"]),
      git.with({ GIT_INDEX_FILE: copy }).run(STATUS),
      operationIn(git, gitDir),
    ]);
    const [head = "", headTree = "", branch = ""] = position.split("\n");
    const { entries, unmerged, nested, ignored } = parseStatus(output);
    const lines = records(output);
    const writeTree = (): Promise<string> => indexed.line(["write-tree", "--missing-ok"]);

    await setEntries(indexed, unmerged.map((path) => ({ path, to: null })));
    // After a commit in the meantime, the status is against another HEAD than `head`.
    const isAsInHead = !lines.some((line) => /^[1u] [^.]/.test(line)) && await git.line(["rev-parse", "HEAD"]) === head;
    const index = isAsInHead ? headTree : await writeTree();

    const { hashed, leftOut } = await chooseFiles(git.cwd, entries.flatMap((it) => it.onDisk ? it.path : []));
    const deleted = entries.filter(({ onDisk, staged }) => !onDisk && !staged).map(({ path }) => ({ path, to: null }));
    const addAll = async (): Promise<string> => {
      await setEntries(indexed, deleted);
      const input = nulTerminated([...hashed.keys()]);
      await indexed.run(["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], { input });
      return await writeTree();
    };
    const [files, verbatim] = await Promise.all([
      hashed.size + deleted.length > 0 ? addAll() : index,
      convertedPaths(git, entries.map(({ path }) => path)).then((paths) => copyVerbatim(git, paths)),
    ]);
    return {
      ...{ head, branch: branch === "HEAD" ? null : branch, index, files, verbatim },
      intended: lines.flatMap((line) => /^1 .A (?:\S+ ){6}(.*)/s.exec(line)?.[1] ?? []),
      isMidOperation: operation !== null || unmerged.length > 0,
      ...{ leftOut: [...leftOut], nested, ignored },
    };
  });
}

/**
 * Its tree is `files`, its message says the rest, and its parents keep what the message names from `git gc`.
 * The same checkpoint gives the same commit.
 */
export async function commitCheckpoint(git: Git, checkpoint: Checkpoint): Promise<string> {
  const { head, index, files, verbatim } = checkpoint;
  const blobs = [...new Set(verbatim.map(([, blob]) => `100644 blob ${blob}\t${blob}\n`))].join("");
  const input = `040000 tree ${index}\tindex\n${blobs}`;
  const others = blobs ? await git.line(["mktree"], { input }) : index;
  const parents = others === files ? [head] : [head, await scaffoldCommit(git, others, [], "What was staged")];
  return await scaffoldCommit(git, files, parents, `${SUBJECT}${JSON.stringify(checkpoint)}`);
}

export async function readCheckpoint(git: Git, commit: string): Promise<Checkpoint> {
  const text = await git.run(["cat-file", "commit", commit]);
  return JSON.parse(text.slice(text.indexOf(SUBJECT) + SUBJECT.length));
}
