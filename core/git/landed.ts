// Whether a branch's work is in another branch, by whatever way it got there.

import { isAncestor, mergeBase } from "./commits.ts";
import { diffFiles, pathsOf } from "./diff.ts";
import { mergeAll } from "./merge.ts";
import { type Git, records } from "./run.ts";

/** A squash touches all of a branch's paths, so a sample of them finds it and keeps the command line short. */
const SAMPLE_PATHS = 50;
/** Trial merges for one branch: this many of the oldest candidates, and as many of the newest. */
const CANDIDATES = 25;
/** How many merges from the base to look back through, when they left a branch with no difference to it. */
const MAX_UPDATES = 10;

export interface Touch {
  commit: string;
  tree: string;
  parents: string[];
  paths: string[];
}

/**
 * True if `tip` took in the changes of `head` as other commits, by squash or rebase. That is so when at some commit
 * of `tip`, merging `head` would have changed nothing; what later commits did to the same lines does not matter.
 */
export async function wasAbsorbed(git: Git, head: string, tip: string, updates = 0): Promise<boolean> {
  const fork = await mergeBase(git, head, [tip]);
  if (!fork || fork === head) return fork === head && updates > 0;
  const paths = pathsOf(await diffFiles(git, fork, head)).slice(0, SAMPLE_PATHS);
  if (paths.length === 0) {
    const beforeUpdate = await git.ask(["rev-parse", "--verify", "--quiet", `${head}^2`]) &&
      await git.line(["rev-parse", `${head}^1`]);
    return !!beforeUpdate && updates < MAX_UPDATES && !await isAncestor(git, beforeUpdate, tip) &&
      await wasAbsorbed(git, beforeUpdate, tip, updates + 1);
  }
  if (fork === tip) return false;

  const candidates = onceAllTouched(await touches(git, [tip], [fork], paths), paths);
  if (candidates.length === 0) return false;
  const tried = [...new Set([...candidates.slice(0, CANDIDATES), ...candidates.slice(-CANDIDATES)])];
  const merges = await mergeAll(git, tried.map(({ commit }) => [commit, head]));
  if (merges.some((merge, index) => merge.clean && merge.tree === tried[index]?.tree)) return true;
  // Commits picked one at a time, with other changes between them, are never all intact at once.
  const unpicked = await git.line(["rev-list", "--count", "--cherry-pick", "--right-only", `${tip}...${head}`, "--"]);
  return unpicked === "0";
}

/** True if the reflog of `branch`, or of a detached HEAD, shows a commit made on it that is still part of `head`. */
export async function hasOwnCommit(git: Git, branch: string | null, head: string): Promise<boolean> {
  const ref = branch === null ? "HEAD" : `refs/heads/${branch}`;
  const log = await git.ask(["log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs", "-n200", ref, "--"]);
  const own = log?.split("\n").find((entry) =>
    /^\w+ (commit|cherry-pick|revert|am)\b/.test(entry) ||
    // A rebase that ends on the commit that it started from replayed nothing.
    /^(\w+) .*\(finish\): .* onto (?!\1)/.test(entry)
  );
  return own !== undefined && await isAncestor(git, own.slice(0, own.indexOf(" ")), head);
}

/** The commits in `tips` and not in `others`, oldest first, with all that each changed. `paths` narrows the commits. */
export async function touches(git: Git, tips: string[], others: string[], paths: string[] = []): Promise<Touch[]> {
  const shape = ["-z", "--format=%x00%H %T %P", "--name-only", "--no-renames", "--no-show-signature", "--no-follow"];
  const walk = ["--reverse", "--topo-order", "--full-history", "--full-diff", "--diff-merges=first-parent"];
  const literal = paths.map((path) => `:(literal)${path}`);
  return parseTouches(await git.run(["log", ...shape, ...walk, ...tips, "--not", ...others, "--", ...literal]));
}

/** An empty record comes before each commit, and a newline before its first path. */
export function parseTouches(output: string): Touch[] {
  return `\0${output}`.slice(0, -1).split("\0\0").slice(1).map((entry) => {
    const [header = "", ...paths] = records(entry + "\0");
    const [commit = "", tree = "", ...parents] = header.trimEnd().split(" ");
    return { commit, tree, parents, paths: paths.map((path, index) => index === 0 ? path.slice(1) : path) };
  });
}

/** No commit can hold the branch's work before every path that the branch changed has been changed. */
function onceAllTouched(history: Touch[], paths: string[]): Touch[] {
  const untouched = new Set(paths);
  return history.filter((touch) => {
    for (const path of touch.paths) untouched.delete(path);
    return untouched.size === 0;
  });
}
