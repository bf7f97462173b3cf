// Finding the repository that a directory belongs to, and its default branch.

import { basename } from "node:path";
import { Refusal } from "../platform/refusal.ts";
import { isOlder, OLDEST } from "../platform/compare_versions.ts";
import type { Refs } from "./refs.ts";
import type { Git } from "./run.ts";
import { listCheckouts } from "./worktree.ts";

export interface Location {
  /** The main checkout, or the directory of a bare repository. */
  path: string;
  /** What all its worktrees share. */
  gitDir: string;
  bare: boolean;
}

export const USUAL_DEFAULTS: string[] = ["main", "master", "trunk", "develop"];

/** Throws the reason alone, for the caller to say what it was doing. */
export async function locateRepository(git: Git): Promise<Location> {
  const version = /\d[\d.]*/.exec(await git.line(["version"]))?.[0] ?? "";
  if (isOlder(version, OLDEST.git)) {
    throw new Refusal("invalid", `Arboretum needs git ${OLDEST.git} or later, and this is ${version}`);
  }
  const { code, stdout, stderr } = await git.attempt(["rev-parse", "--path-format=absolute", "--git-common-dir"]);
  if (code !== 0) {
    const reason = stderr.includes("not a git repository") ? "it is not inside a git repository" : stderr.trim();
    throw new Refusal("invalid", reason);
  }
  const gitDir = await Deno.realPath(stdout.replace(/\n$/, ""));
  const [main] = await listCheckouts(git);
  if (main?.bare) return { path: gitDir, gitDir, bare: true };
  // Where the git directory lies apart, as a submodule's does, git lists that in place of the checkout.
  const path = basename(gitDir) === ".git" && main ? main.path : await git.line(["rev-parse", "--show-toplevel"]);
  return { path: await Deno.realPath(path), gitDir, bare: false };
}

/** Undefined in a repository with no branch, and so no commit. */
export async function guessDefaultBranch(git: Git, refs: Refs): Promise<string | undefined> {
  const target = async (ref: string): Promise<string | null> =>
    (await git.ask(["symbolic-ref", "--quiet", ref]))?.replace(/^refs\/(heads|remotes)\//, "") ?? null;
  const ofRemote = refs.defaultRemote && refs.remote(await target(`refs/remotes/${refs.defaultRemote}/HEAD`));
  if (ofRemote) return (refs.counterpart(ofRemote) ?? ofRemote).name;
  const current = await target("HEAD") ?? "";
  const candidates = USUAL_DEFAULTS.includes(current) ? [current, ...USUAL_DEFAULTS] : [...USUAL_DEFAULTS, current];
  return candidates.find((name) => refs.local(name)) ?? refs.all[0]?.name;
}
