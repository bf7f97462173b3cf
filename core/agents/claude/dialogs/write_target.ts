// What a Write would replace. The request holds only the new content.

import { isUtf8 } from "node:buffer";
import { lstatSync, readFileSync, readlinkSync, statSync } from "node:fs";

/** More than anyone reads before they answer. It also bounds how long the read, which is synchronous, can take. */
const MAX_SHOWN_BYTES = 512 * 1024;

export interface WriteTarget {
  exists: boolean;
  /** Absent for a file that is too large, is not text, or cannot be read. */
  text?: string;
  linksTo?: string;
}

export function readWriteTarget(path: string): WriteTarget {
  try {
    const linksTo = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ? readlinkSync(path) : undefined;
    const file = statSync(path, { throwIfNoEntry: false });
    const bytes = file?.isFile() && file.size <= MAX_SHOWN_BYTES ? readFileSync(path) : undefined;
    const text = bytes && isUtf8(bytes) && !bytes.includes(0) ? bytes.toString() : undefined;
    return { exists: file !== undefined, text, linksTo };
  } catch {
    return { exists: true };
  }
}
