// How commits are related.

import { hookRunner } from "./hooks.ts";
import type { Git } from "./run.ts";

export async function isAncestor(git: Git, ancestor: string, descendant: string): Promise<boolean> {
  return ancestor === descendant || await git.ask(["merge-base", "--is-ancestor", ancestor, descendant]) !== undefined;
}

/** Where `head` left the history of all of `tips` taken together. Undefined if they share none. */
export function mergeBase(git: Git, head: string, tips: string[]): Promise<string | undefined> {
  return git.ask(["merge-base", head, ...tips]);
}

/** The commits in `tips` that are in none of `others`. */
export async function countCommits(git: Git, tips: string[], others: string[]): Promise<number> {
  if (tips.every((tip) => others.includes(tip))) return 0;
  return Number(await git.line(["rev-list", "--count", ...tips, "--not", ...others, "--"]));
}

/** The commits in `tip` that are in none of `others`, and the commits of `others` where their history joins: `tip` itself if there are none. */
export async function commitsOnlyIn(
  git: Git,
  tip: string,
  others: string[],
): Promise<{ commits: string[]; restOn: string[] }> {
  const output = others.includes(tip) ? "" : await git.run(["rev-list", "--boundary", tip, "--not", ...others, "--"]);
  const commits = output.match(/^\w+/gm) ?? [];
  return { commits, restOn: commits.length === 0 ? [tip] : output.match(/(?<=^-)\w+/gm) ?? [] };
}

/** The subjects of the same commits without merges, oldest first. */
export async function subjects(git: Git, tip: string, others: string[]): Promise<string[]> {
  const options = ["--no-merges", "--reverse", "--max-count=100", "--no-commit-header", "--format=%s"];
  return (await git.run(["rev-list", ...options, tip, "--not", ...others, "--"])).split("\n").filter(Boolean);
}

export function treeOf(git: Git, commit: string): Promise<string> {
  return git.line(["rev-parse", `${commit}^{tree}`]);
}

/** For commits that only hold objects together. With a fixed author and date, the same content gets the same id. */
const SCAFFOLD_IDENTITY = Object.fromEntries(
  ["AUTHOR", "COMMITTER"].flatMap((role) => [
    [`GIT_${role}_NAME`, "Arboretum"],
    [`GIT_${role}_EMAIL`, "arboretum@localhost"],
    [`GIT_${role}_DATE`, "2000-01-01T00:00:00Z"],
  ]),
);

export function scaffoldCommit(git: Git, tree: string, parents: string[], message: string): Promise<string> {
  const args = ["commit-tree", "--no-gpg-sign", ...parents.flatMap((parent) => ["-p", parent]), tree];
  return git.with(SCAFFOLD_IDENTITY).line(args, { input: `${message}\n` });
}

/** A commit as `git merge` would make it, with the user's hooks and signature. It moves no branch and no file. */
export async function userCommit(git: Git, tree: string, parents: string[], message: string): Promise<string> {
  const [hook, isSigned] = await Promise.all([hookRunner(git), git.isEnabled("commit.gpgSign")]);
  const isMerge = parents.length > 1;
  const file = await Deno.makeTempFile({ prefix: "arboretum-message-" });
  try {
    await Deno.writeTextFile(file, message.trim() + "\n");
    if (isMerge) await hook("pre-merge-commit");
    await hook("prepare-commit-msg", "--", file, isMerge ? "merge" : "message");
    await hook("commit-msg", "--", file);
    const input = await git.run(["stripspace"], { input: await Deno.readTextFile(file) });
    const args = [...isSigned ? ["--gpg-sign"] : [], ...parents.flatMap((parent) => ["-p", parent]), tree];
    return await git.line(["commit-tree", ...args], { input, slow: isSigned });
  } finally {
    await Deno.remove(file);
  }
}
