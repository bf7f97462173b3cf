// What a Write would replace. The request holds only the new content.

import { isUtf8 } from "node:buffer";
import { readFile, readlink, stat } from "node:fs/promises";
import { within } from "../../../platform/within.ts";

/** More than anyone reads before they answer. */
const MAX_SHOWN_BYTES = 512 * 1024;
/** A file on a hung mount delays its dialog by no more than this. */
const READ_MS = 2000;

export interface WriteTarget {
  exists: boolean;
  /** Absent for a file that is too large, is not text, or cannot be read. */
  text?: string;
  linksTo?: string;
}

export const UNREADABLE: WriteTarget = { exists: true };

export async function readWriteTarget(path: string): Promise<WriteTarget> {
  return await within(READ_MS, read(path).catch(() => undefined)) ?? UNREADABLE;
}

async function read(path: string): Promise<WriteTarget> {
  const linksTo = await readlink(path).catch(() => undefined);
  const file = await stat(path).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "ENOENT") throw error;
  });
  const bytes = file?.isFile() && file.size <= MAX_SHOWN_BYTES ? await readFile(path) : undefined;
  const text = bytes && isUtf8(bytes) && !bytes.includes(0) ? bytes.toString() : undefined;
  return { exists: file !== undefined, text, linksTo };
}
