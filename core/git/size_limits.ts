// Which uncommitted files are small enough to be stored as git objects.

import { access, constants } from "node:fs/promises";
import { join } from "node:path";

/** A larger file would be compressed and stored again at each of its changes, so it is left out. */
const MAX_FILE_BYTES = 10 * 1024 * 1024;
/** Once this much is stored, only small files are taken, so that a folder of videos cannot fill the disk. */
const MAX_TOTAL_BYTES = 256 * 1024 * 1024;
const SMALL_FILE_BYTES = 64 * 1024;
const STATS_AT_ONCE = 32;

export interface ChosenFiles {
  /** With their sizes. What is no regular file has none. */
  hashed: Map<string, number>;
  /** Too large or unreadable, each with a text that changes when the file does. */
  leftOut: Map<string, string>;
}

interface FileInfo {
  path: string;
  /** Infinity if it cannot be read. */
  bytes: number;
  stamp: string;
}

export async function chooseFiles(worktree: string, paths: string[], storedBytes = 0): Promise<ChosenFiles> {
  const [hashed, leftOut] = [new Map<string, number>(), new Map<string, string>()];
  let total = storedBytes;
  for (let start = 0; start < paths.length; start += STATS_AT_ONCE) {
    const batch = paths.slice(start, start + STATS_AT_ONCE).map((path) => examine(worktree, path));
    for (const { path, bytes, stamp } of await Promise.all(batch)) {
      if (bytes > (total < MAX_TOTAL_BYTES ? MAX_FILE_BYTES : SMALL_FILE_BYTES)) leftOut.set(path, stamp);
      else {
        hashed.set(path, bytes);
        total += bytes;
      }
    }
  }
  return { hashed, leftOut };
}

async function examine(worktree: string, path: string): Promise<FileInfo> {
  const file = join(worktree, path);
  const info = await Deno.lstat(file).catch((error: Error) => error);
  // A file that is gone by now is a deletion.
  if (info instanceof Error) {
    return { path, bytes: info instanceof Deno.errors.PermissionDenied ? Infinity : 0, stamp: "" };
  }
  const stamp = `${info.size}-${info.mtime?.getTime()}-${info.ctime?.getTime()}`;
  if (info.isSymlink || info.isDirectory) return { path, bytes: 0, stamp };
  const isReadable = info.isFile && await access(file, constants.R_OK).then(() => true, () => false);
  return { path, bytes: isReadable ? info.size : Infinity, stamp };
}
