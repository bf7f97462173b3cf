// Replaces a file so that a reader sees the old one or the new one. A symbolic link stays one, and a mode is kept.
//
// `write-file-atomic` listens for signals while it writes, and Deno then never ignores them again: a daemon that had
// used it was killed by a signal that it was started ignoring.

import { chmod, realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import { newId } from "./ids.ts";

export async function writeFileAtomic(
  path: string,
  data: string | Uint8Array,
  options: { mode?: number } = {},
): Promise<void> {
  const target = await realpath(path).catch(() => path);
  const mode = options.mode ?? (await stat(target).catch(() => undefined))?.mode;
  const draft = `${target}.${newId()}`;
  try {
    await writeFile(draft, data, { mode });
    if (mode !== undefined) await chmod(draft, mode);
    await rename(draft, target);
  } catch (error) {
    await rm(draft, { force: true });
    throw error;
  }
}
