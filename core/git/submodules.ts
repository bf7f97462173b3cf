// The repositories inside a linked worktree, which go wherever it goes.

import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { isReachable } from "../platform/paths.ts";
import { type Git, records } from "./run.ts";

/** The paths that the index records as submodules, and that are checked out. */
export async function checkedOutSubmodules(git: Git): Promise<string[]> {
  const links = records(await git.ask(["ls-files", "--stage", "-z"]) ?? "").filter((it) => it.startsWith("160000"));
  const paths: string[] = [];
  for (const path of new Set(links.map((link) => link.slice(link.indexOf("\t") + 1)))) {
    if (await isReachable(join(git.cwd, path, ".git"))) paths.push(path);
  }
  return paths;
}

interface Copies {
  /** Runs in the worktree. */
  git: Git;
  /** The worktree's own git directory, and the repository's. Each has its own clones of the submodules. */
  adminDir: string;
  gitDir: string;
}

/** The names of the submodules with commits that neither their remote nor the main checkout's clone has. */
export async function submodulesWithOnlyCopies({ git, adminDir, gitDir }: Copies): Promise<string[]> {
  const names: string[] = [];
  // These include a submodule that was taken out of the worktree again.
  for (const name of await clonesIn(join(adminDir, "modules"))) {
    const commits = await unpushed(inRepository(git, join(adminDir, "modules", name)));
    if (commits.length === 0) continue;
    const main = inRepository(git, join(gitDir, "modules", name));
    const { stdout } = await main.attempt(["rev-list", "--count", "--stdin", "--not", "--all"], { input: commits });
    if (stdout !== "0\n") names.push(name);
  }
  // One that was made with `git init` keeps its git directory among its files.
  for (const path of await checkedOutSubmodules(git)) {
    const own = join(git.cwd, path, ".git");
    if (await isReachable(join(own, "HEAD")) && await unpushed(inRepository(git, own))) names.push(path);
  }
  return names;
}

/** A clone's `core.worktree` may name a directory that is gone, which git would refuse. */
function inRepository(git: Git, directory: string): Git {
  return git.with({ GIT_DIR: directory, GIT_WORK_TREE: git.cwd });
}

/** One id on each line. */
function unpushed(git: Git): Promise<string> {
  const local = ["--ignore-missing", "HEAD", "refs/stash", "--branches"];
  return git.run(["rev-list", "--max-count=1000", ...local, "--not", "--remotes", "--"]);
}

/** A submodule's name may contain slashes, and its own submodules are in its `modules`. */
async function clonesIn(root: string, name = ""): Promise<string[]> {
  const entries = await readdir(join(root, name), { withFileTypes: true }).catch(() => []);
  if (entries.some((it) => it.name === "HEAD" && it.isFile())) {
    return [name, ...await clonesIn(root, join(name, "modules"))];
  }
  const folders = entries.filter((it) => it.isDirectory());
  return (await Promise.all(folders.map((folder) => clonesIn(root, join(name, folder.name))))).flat();
}
