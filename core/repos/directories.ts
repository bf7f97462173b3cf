// Helps to pick a repository: completes a typed path, and suggests the ones that Claude has been used in.

import { readFile, realpath } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import pLimit from "p-limit";
import type { Directories } from "../../protocol/worktrees.ts";
import { isReachable, resolveUserPath } from "../platform/paths.ts";
import { within } from "../platform/within.ts";
import type { Repos } from "./repos.ts";

const MAX_ENTRIES = 200;
const MAX_SUGGESTIONS = 6;
/** Directories on a hung mount keep no more threads than this, and delay the suggestions by no more than that. */
const LOOKS_AT_ONCE = 4;
const SEARCH_MS = 3000;

/** What follows the last slash filters the folder before it. Hidden folders show once a dot is typed. */
export async function completePath(typed: string, home: string): Promise<Directories> {
  const prefix = typed === "~" ? "" : typed.slice(typed.lastIndexOf("/") + 1);
  const path = resolveUserPath(typed.slice(0, typed.length - prefix.length), home);
  const matches = (name: string): boolean =>
    name.toLowerCase().startsWith(prefix.toLowerCase()) && (prefix !== "" || !name.startsWith("."));
  const entries = await Array.fromAsync(Deno.readDir(path)).catch(() => []);
  const names = entries.filter(({ name, isFile }) => !isFile && matches(name)).map(({ name }) => name);

  const items: Directories["items"] = [];
  for (const name of names.sort(new Intl.Collator().compare)) {
    const folder = join(path, name);
    // The slash lets only directories through, and links to them.
    if (await isReachable(`${folder}/.`)) items.push({ name, path: folder, repository: await isRepository(folder) });
    if (items.length === MAX_ENTRIES) break;
  }
  return { path, items };
}

export async function suggestRepositories(
  directories: string[],
  repos: Repos,
): Promise<{ path: string; name: string }[]> {
  const found: string[][] = [];
  const search = pLimit(LOOKS_AT_ONCE).map(directories.slice(0, MAX_ENTRIES), async (path, index) => {
    found[index] = await isReachable(path) ? await mainCheckoutOf(path) : [];
  });
  await within(SEARCH_MS, search);
  const roots = new Set(found.flat()).difference(new Set(repos.list().map(({ path }) => path)));
  return [...roots].slice(0, MAX_SUGGESTIONS).map((path) => ({ path, name: basename(path) }));
}

async function isRepository(path: string): Promise<boolean> {
  const has = (name: string): Promise<boolean> => isReachable(join(path, name));
  return await has(".git") || (await has("HEAD") && await has("objects") && await has("refs"));
}

async function mainCheckoutOf(path: string): Promise<string[]> {
  const dotGit = join(path, ".git");
  if (!await isReachable(dotGit)) return path === dirname(path) ? [] : await mainCheckoutOf(dirname(path));
  const link = await readFile(dotGit, "utf8").catch(() => ".git");
  const gitDir = resolve(path, link.replace(/^gitdir: |\r?\n$/g, ""));
  if (await isReachable(join(gitDir, "commondir"))) return [resolve(gitDir, "../..").replace(/\/\.git$/, "")];
  return await isReachable(gitDir) ? [await realpath(path)] : [];
}
