// Helps to pick a repository: completes a typed path, and suggests the ones that Claude has been used in.

import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import type { Directories } from "../../protocol/worktrees.ts";
import { gitDirOf } from "../git/worktree.ts";
import { resolveUserPath } from "../platform/paths.ts";
import type { Repos } from "./repos.ts";

const MAX_ENTRIES = 200;
const MAX_SUGGESTIONS = 6;

/** What follows the last slash filters the folder before it. Hidden folders show once a dot is typed. */
export async function completePath(typed: string, home: string): Promise<Directories> {
  const prefix = typed === "~" ? "" : typed.slice(typed.lastIndexOf("/") + 1);
  const path = resolveUserPath(typed.slice(0, typed.length - prefix.length), home);
  const names = (await readdir(path).catch(() => []))
    .filter((name) => name.toLowerCase().startsWith(prefix.toLowerCase()) && (prefix !== "" || !name.startsWith(".")))
    .sort((a, b) => a.localeCompare(b));
  const items = names.values()
    .map((name) => ({ name, path: join(path, name) }))
    // The slash lets only directories through, and links to them.
    .filter(({ path }) => existsSync(`${path}/.`))
    .take(MAX_ENTRIES)
    .map((item) => ({ ...item, repository: isRepository(item.path) }));
  return { path, items: [...items] };
}

export function suggestRepositories(directories: string[], repos: Repos): { path: string; name: string }[] {
  const added = new Set(repos.list().map(({ path }) => path));
  const roots = new Set(directories.slice(0, MAX_ENTRIES).filter(existsSync).flatMap(mainCheckoutOf)).difference(added);
  return [...roots].slice(0, MAX_SUGGESTIONS).map((path) => ({ path, name: basename(path) }));
}

function isRepository(path: string): boolean {
  return existsSync(join(path, ".git")) || ["HEAD", "objects", "refs"].every((name) => existsSync(join(path, name)));
}

function mainCheckoutOf(path: string): string[] {
  if (!existsSync(join(path, ".git"))) return path === dirname(path) ? [] : mainCheckoutOf(dirname(path));
  const gitDir = gitDirOf(path);
  if (!existsSync(join(gitDir, "commondir"))) return existsSync(gitDir) ? [Deno.realPathSync(path)] : [];
  return [resolve(gitDir, "../..").replace(/\/\.git$/, "")];
}
