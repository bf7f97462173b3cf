// Paths: as people type them, how they are related, and whether anything is there.

import { relative, resolve, sep } from "node:path";

/** Expands a leading `~`, and reads a relative path from the directory `from`. */
export function resolveUserPath(path: string, home: string, from: string = home): string {
  return resolve(from, path.replace(/^~(?=\/|$)/, () => home));
}

export function isWithin(path: string, directory: string): boolean {
  return path === directory || path.startsWith(directory.endsWith(sep) ? directory : directory + sep);
}

/** Where `path` is if it kept its place relative to a directory that was moved. */
export function movedAlong(path: string, from: string, to: string): string {
  return resolve(to, relative(from, path));
}

/** Even by a symbolic link that leads nowhere. */
export function isTaken(path: string): Promise<boolean> {
  return Deno.lstat(path).then(() => true, (error: unknown) => {
    if (error instanceof Deno.errors.NotFound || error instanceof Deno.errors.NotADirectory) return false;
    throw error;
  });
}

/** For a path that may lie on a hung mount, where a synchronous look would stop the whole daemon. */
export function isReachable(path: string): Promise<boolean> {
  return Deno.stat(path).then(() => true, () => false);
}

export async function firstReachable(paths: string[]): Promise<string | undefined> {
  for (const path of paths) if (await isReachable(path)) return path;
}

/** A path that does not exist stays as it is. */
export function realPathOf(path: string): Promise<string> {
  return Deno.realPath(path).catch(() => path);
}

/** What has become of a directory. */
export type Whereabouts = { state: "present"; path: string } | { state: "trashed"; trashId: string } | {
  state: "deleted";
};

/** Finds the directory that was at `path` at the time `at`. Another may have taken that path since. */
export interface DirectoryLocator {
  locate(path: string, at: number): Whereabouts;
}
