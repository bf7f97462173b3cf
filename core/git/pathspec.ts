// Paths as git writes them: naming a few on its command line, and the folders that they lie in.

import { hasRawBytes } from "./encoding.ts";

/** Git tries each one on every path, so with more it is quicker to ask about everything. */
const MAX_PATHS = 200;

/** Matches these paths and whatever lies under them. Undefined if they are too many, or cannot be arguments. */
export function literalPathspec(paths: string[]): string[] | undefined {
  return paths.length > MAX_PATHS || paths.some(hasRawBytes) ? undefined : paths.map((path) => `:(literal)${path}`);
}

/** Every folder that any of these paths lies under. */
export function foldersOf(paths: Iterable<string>): Set<string> {
  const folders = new Set<string>();
  for (const path of paths) {
    let end = path.lastIndexOf("/");
    // The folders above a known one are known too.
    for (; end > 0 && !folders.has(path.slice(0, end)); end = path.lastIndexOf("/", end - 1)) {
      folders.add(path.slice(0, end));
    }
  }
  return folders;
}
