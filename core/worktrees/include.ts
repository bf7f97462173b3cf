// Copies the ignored files that `.worktreeinclude` or the repository's settings name, such as `.env`, into a new worktree.

import { cp } from "node:fs/promises";
import { dirname, join } from "node:path";
import { type Git, records } from "../git/run.ts";
import { isReachable, isTaken, isWithin } from "../platform/paths.ts";
import { INCLUDE_FILE } from "../repos/config.ts";

/** `git` runs in the main checkout. Nothing is overwritten, so it is safe to do again. */
export async function copyIncluded(git: Git, copyFiles: string, worktree: string, stop: AbortSignal): Promise<void> {
  const list = join(git.cwd, INCLUDE_FILE);
  const hasList = await isReachable(list);
  if (hasList) assertReadableByGit(await Deno.readTextFile(list));
  const patterns = copyFiles.split(/\r\n?|\n/).map((line) => line.trim()).filter((line) => /^[^#]/.test(line));
  const rules = [...hasList ? [`--exclude-from=${list}`] : [], ...patterns.map((pattern) => `--exclude=${pattern}`)];
  if (rules.length === 0 || await git.ask(["rev-parse", "--is-inside-work-tree"]) !== "true") return;
  const named = await git.run(["ls-files", "-z", "--others", "--ignored", ...rules], { slow: true });
  const input = records(named).filter((path) => !path.endsWith("/")).map((path) => `./${path}\0`).join("");
  const { stdout: ignored } = await git.attempt(["check-ignore", "-z", "--stdin"], { input, slow: true });

  for (const path of records(ignored)) {
    stop.throwIfAborted();
    const destination = join(worktree, path);
    if (await isTaken(destination) || !await staysWithin(destination, worktree)) continue;
    // A copy that a crash cut short must not pass for the file.
    const partial = `${destination}.arboretum-partial`;
    await cp(join(git.cwd, path), partial, { verbatimSymlinks: true });
    await Deno.rename(partial, destination);
  }
}

/** Git would match nothing, and not say why. */
function assertReadableByGit(list: string): void {
  if (list.includes("\0")) throw new Error(`${INCLUDE_FILE} must be saved as UTF-8`);
  if (list.includes("\r") && !list.includes("\n")) {
    throw new Error(`${INCLUDE_FILE} must be saved with LF or CRLF line endings`);
  }
}

/** The branch may have a symbolic link where the main checkout has a directory. */
async function staysWithin(path: string, root: string): Promise<boolean> {
  return await isReachable(path) ? isWithin(await Deno.realPath(path), root) : await staysWithin(dirname(path), root);
}
