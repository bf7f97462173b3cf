// Tidies the folders in which the review keeps earlier versions of files.

import { readdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";

/** Longer than a worktree and its review stay in the trash. */
const UNUSED_MS = 30 * 24 * 60 * 60 * 1000;

/** Deletes whatever is old in `directory`, but for the `needed` names. */
export async function deleteUnused(directory: string, needed: (string | undefined)[]): Promise<void> {
  for (const name of new Set(await readdir(directory).catch(() => [])).difference(new Set(needed))) {
    const path = join(directory, name);
    const info = await stat(path).catch(() => undefined);
    if (info && Date.now() - info.mtimeMs > UNUSED_MS) await rm(path, { recursive: true, force: true });
  }
}
