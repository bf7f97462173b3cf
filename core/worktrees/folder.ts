// The subfolder that a task works in, as in a repository with several applications.

import { realpath, stat } from "node:fs/promises";
import { isAbsolute, join, normalize } from "node:path";
import type { Git } from "../git/run.ts";
import { isResponding, isWithin } from "../platform/paths.ts";
import { Refusal } from "../platform/refusal.ts";

/** As git spells it. Undefined for the top of the repository. */
export function cleanFolder(typed = ""): string | undefined {
  const folder = normalize(typed.trim()).replace(/(?<=.)\/$/, "");
  if (isAbsolute(folder) || /^\.\.(\/|$)|\0/.test(folder)) {
    const reason = "name a folder inside the repository by its relative path, such as apps/web";
    throw new Refusal("invalid", `Cannot start in "${typed}": ${reason}`, "no_folder");
  }
  return folder === "." ? undefined : folder;
}

/** `start` is what the worktree will check out. */
export async function assertFolder(git: Git, start: { name: string; commit: string }, folder: string): Promise<void> {
  if (await git.ask(["cat-file", "-t", `${start.commit}:${folder}`]) === "tree") return;
  throw new Refusal("invalid", `Cannot start in "${folder}": "${start.name}" has no such folder`, "no_folder");
}

/** The worktree itself, if the work has deleted the folder or made it a link to somewhere else. */
export async function startingDirectory({ path, folder }: { path: string; folder?: string }): Promise<string> {
  const real = folder && await isResponding(path) && await realpath(join(path, folder)).catch(() => undefined);
  return real && isWithin(real, path) && (await stat(real)).isDirectory() ? real : path;
}
