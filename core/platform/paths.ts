// Paths: as people type them, how they are related, and whether anything is there.

import { relative, resolve, sep } from "node:path";
import { within } from "./within.ts";

/** Longer than a busy disk or a working network mount takes to look at one path. */
const HUNG_MS = 5000;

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

/** By path, the last look that was asked for and has not ended. */
const looks = new Map<string, Promise<unknown>>();

/** A call on a hung mount keeps one of Deno's 32 threads for files, so repeated looks at a path wait for each other. */
function lookAt<T>(path: string, look: () => Promise<T>): Promise<T> {
  const result: Promise<T> = (looks.get(path)?.then(look, look) ?? look())
    .finally(() => looks.get(path) === result && looks.delete(path));
  looks.set(path, result);
  return result;
}

/** For a path that may lie on a hung mount, where a synchronous look would stop the whole daemon. */
export function isReachable(path: string): Promise<boolean> {
  return lookAt(path, () => Deno.stat(path)).then(() => true, () => false);
}

/** False if the file system does not say in time whether `path` exists. */
export async function isResponding(path: string): Promise<boolean> {
  return await within(HUNG_MS, isReachable(path)) !== undefined;
}

export function notResponding(path: string): string {
  return `The folder "${path}" is not responding. Check the disk or network mount that holds it`;
}

export async function firstReachable(paths: string[]): Promise<string | undefined> {
  for (const path of paths) if (await isReachable(path)) return path;
}

/** A path that does not exist stays as it is. */
export function realPathOf(path: string): Promise<string> {
  return lookAt(path, () => Deno.realPath(path)).catch(() => path);
}

/** What has become of a directory. */
export type Whereabouts = { state: "present"; path: string } | { state: "trashed"; trashId: string } | {
  state: "deleted";
};

/** Finds the directory that was at `path` at the time `at`. Another may have taken that path since. */
export interface DirectoryLocator {
  locate(path: string, at: number): Whereabouts;
}
