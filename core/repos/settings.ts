// Reading and changing a repository's settings.

import { dirname, join } from "node:path";
import { HOOK_NAMES, type Hooks, type RepoConfig, type RepoSettings } from "../../protocol/worktrees.ts";
import { resolveUserPath } from "../platform/paths.ts";
import { Refusal } from "../platform/refusal.ts";
import { CONFIG_FILE, readConfigFile } from "./config.ts";
import type { RepoRecord } from "./records.ts";
import type { Tracker } from "./tracker.ts";

export function defaultWorktreeDirectory({ path, name }: RepoRecord): string {
  return join(dirname(path), `${name}.worktrees`);
}

export async function readSettings(tracker: Tracker): Promise<RepoConfig> {
  const { record } = tracker;
  const file = await readConfigFile(tracker);
  return { settings: record.settings, defaultWorktreeDirectory: defaultWorktreeDirectory(record), file };
}

/** The folder need not exist yet, but no file may be where it or one of its parents would be. */
export async function checkWorktreeDirectory(typed: string, { path }: RepoRecord, home: string): Promise<void> {
  for (let folder = resolveUserPath(typed, home, path); folder !== dirname(folder); folder = dirname(folder)) {
    const found = await Deno.stat(folder).catch(() => undefined);
    if (found?.isDirectory) return;
    if (found) throw new Refusal("invalid", `Cannot put worktrees in "${typed}": "${folder}" is a file`);
  }
}

export async function changeSettings(tracker: Tracker, change: Partial<RepoSettings>): Promise<void> {
  await tracker.refresh();
  if (change.defaultBranch !== undefined && !tracker.state.refs.find(change.defaultBranch)) {
    throw new Refusal("invalid", `Cannot make "${change.defaultBranch}" the default branch: there is no such branch`);
  }
  await tracker.amend({ settings: { ...tracker.record.settings, ...change } });
  await tracker.refresh();
}

/** Approves only the texts in `seen`. They are what the user was shown, which the file may no longer hold. */
export async function approveHooks(tracker: Tracker, seen: Partial<Hooks>): Promise<void> {
  const file = await readConfigFile(tracker);
  if (!file || file.error || HOOK_NAMES.some((name) => name in seen && seen[name] !== (file[name] ?? ""))) {
    throw new Refusal("conflict", `Nothing was approved: ${CONFIG_FILE} has changed. Read it again`, "stale_config");
  }
  await tracker.amend({ approved: { ...tracker.record.approved, ...seen } });
  await tracker.refresh();
}
