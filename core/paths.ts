// Paths as people type them.

import { resolve, sep } from "node:path";

/** Expands a leading `~`, and reads a relative path from the home directory. */
export function resolveUserPath(path: string, home: string): string {
  return resolve(home, path.replace(/^~(?=\/|$)/, "."));
}

export function isWithin(path: string, directory: string): boolean {
  return path === directory || path.startsWith(directory.endsWith(sep) ? directory : directory + sep);
}
