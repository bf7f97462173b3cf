// A repository's `.arboretum.jsonc`, and which hooks may run.

import { join } from "node:path";
import type { Hooks, RepoConfig } from "../../protocol/worktrees.ts";
import { messageOf } from "../platform/refusal.ts";
import type { Tracker } from "./tracker.ts";

export const CONFIG_FILE = ".arboretum.jsonc";
const NO_HOOKS: Hooks = { setup: "", teardown: "" };

/** Throws an error that names the line. A hook is a string, or a list of lines. */
export async function parseConfig(text: string): Promise<Hooks> {
  const { parseSettings } = await import("../platform/jsonc.ts");
  const hooks = { ...NO_HOOKS };
  for (const { name, value, line } of parseSettings(text, ["setup", "teardown"])) {
    const lines = [value ?? []].flat();
    if (lines.some((it) => typeof it !== "string" || it.includes("\0"))) {
      throw new Error(`line ${line}: "${name}" must be a command in quotes, or a list of them`);
    }
    hooks[name] = lines.join("\n").trim();
  }
  return hooks;
}

/** The main checkout's copy, never a worktree's, where an agent could have edited it. */
export async function readConfigFile({ git, record }: Tracker): Promise<RepoConfig["file"]> {
  try {
    const text = record.bare
      ? await git.ask(["cat-file", "blob", "--end-of-options", `${record.settings.defaultBranch}:${CONFIG_FILE}`])
      : new TextDecoder().decode(await Deno.readFile(join(record.path, CONFIG_FILE)));
    if (text === undefined) return null;
    const hooks = await parseConfig(text);
    return { ...hooks, approved: sameHooks(hooks, record.approved ?? NO_HOOKS), error: null };
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return null;
    return { ...NO_HOOKS, approved: false, error: `${CONFIG_FILE}, ${messageOf(error)}` };
  }
}

export function sameHooks(a: Hooks, b: Hooks): boolean {
  return a.setup === b.setup && a.teardown === b.teardown;
}

/** The script to run, which may be blank, or the file's hooks if they await approval. Throws if the file is broken. */
export async function chooseHook(tracker: Tracker, name: keyof Hooks): Promise<string | Hooks> {
  const { settings, approved } = tracker.record;
  const file = settings[name] ? null : await readConfigFile(tracker);
  if (!file) return settings[name];
  if (file.error) throw new Error(file.error);
  return file[name] === "" || file[name] === approved?.[name]
    ? file[name]
    : { setup: file.setup, teardown: file.teardown };
}
