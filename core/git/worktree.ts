// A repository's work trees, as git lists them.

import { readdir, readFile, stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import { type Git, records } from "./run.ts";

export interface Checkout {
  path: string;
  /** Null on a branch that has no commit yet. */
  head: string | null;
  branch: string | null;
  /** The first entry: the main checkout, or the bare repository itself. */
  main: boolean;
  bare: boolean;
  /** The lock's reason, which may be empty. */
  locked: string | null;
  /** Its directory is gone. */
  prunable: boolean;
}

export async function listCheckouts(git: Git): Promise<Checkout[]> {
  return parseCheckouts(await git.run(["worktree", "list", "--porcelain", "-z"]));
}

export function parseCheckouts(output: string): Checkout[] {
  const checkouts: Checkout[] = [];
  for (const record of records(output)) {
    const [key = ""] = record.split(" ", 1);
    const value = record.slice(key.length + 1);
    if (key === "worktree") {
      const main = checkouts.length === 0;
      checkouts.push({ path: value, head: null, branch: null, main, bare: false, locked: null, prunable: false });
    }
    const checkout = checkouts.at(-1);
    if (!checkout) continue;
    if (key === "HEAD" && !/^0+$/.test(value)) checkout.head = value;
    if (key === "branch") checkout.branch = value.replace(/^refs\/heads\//, "");
    if (key === "locked") checkout.locked = value;
    if (key === "bare" || key === "prunable") checkout[key] = true;
  }
  return checkouts;
}

/** The directory with a work tree's own HEAD and index. */
export async function gitDirOf(path: string): Promise<string> {
  const dotGit = join(path, ".git");
  if ((await stat(dotGit)).isDirectory()) return dotGit;
  return resolve(path, (await readFile(dotGit, "utf8")).replace(/^gitdir: |\r?\n$/g, ""));
}

/** The same for a linked worktree, found from the repository's side, so its own directory need not be there. */
export async function adminDirOf(gitDir: string, path: string): Promise<string> {
  for (const name of await readdir(join(gitDir, "worktrees"))) {
    const adminDir = join(gitDir, "worktrees", name);
    const link = await readFile(join(adminDir, "gitdir"), "utf8").catch(() => "");
    if (resolve(adminDir, link.trimEnd()) === join(path, ".git")) return adminDir;
  }
  throw new Error(`git has no record of the worktree "${path}"`);
}
