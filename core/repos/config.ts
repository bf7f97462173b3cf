// A repository's `.arboretum.jsonc`, and which hooks may run.

import { join } from "node:path";
import { HOOK_NAMES, type Hooks, type RepoConfig } from "../../protocol/worktrees.ts";
import { messageOf } from "../platform/refusal.ts";
import type { Tracker } from "./tracker.ts";

export const CONFIG_FILE = ".arboretum.jsonc";
const NO_HOOKS: Hooks = { setup: "", teardown: "" };

/** Throws an error that names the line. A hook is a string, or a list of lines. */
export async function parseConfig(text: string): Promise<Hooks> {
  const { parseSettings } = await import("../platform/jsonc.ts");
  const hooks = { ...NO_HOOKS };
  for (const { name, value, line } of parseSettings(text, HOOK_NAMES)) {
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
    return { ...hooks, approved: HOOK_NAMES.every((name) => mayRun(hooks, name, record.approved)), error: null };
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return null;
    return { ...NO_HOOKS, approved: false, error: `${CONFIG_FILE}, ${messageOf(error)}` };
  }
}

/** The script to run, which may be blank, or the file's hooks if they await approval. Throws if the file is broken. */
export async function chooseHook(tracker: Tracker, name: keyof Hooks): Promise<string | Hooks> {
  const { settings, approved } = tracker.record;
  const file = settings[name] ? null : await readConfigFile(tracker);
  if (!file) return settings[name];
  const { approved: _, error, ...hooks } = file;
  if (error) throw new Error(error);
  return mayRun(hooks, name, approved) ? hooks[name] ?? "" : hooks;
}

function mayRun(hooks: Hooks, name: keyof Hooks, approved: Partial<Hooks> = {}): boolean {
  return !hooks[name] || hooks[name] === approved[name];
}
