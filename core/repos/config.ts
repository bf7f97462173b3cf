// A repository's `.arboretum.jsonc`, and which hooks may run.

import { join } from "node:path";
import { HOOK_NAMES, type Hooks, type RepoConfig } from "../../protocol/worktrees.ts";
import type { Git } from "../git/run.ts";
import { messageOf, Refusal } from "../platform/refusal.ts";
import type { RepoRecord } from "./records.ts";

export const CONFIG_FILE = ".arboretum.jsonc";
export const INCLUDE_FILE = ".worktreeinclude";
const NO_HOOKS: Hooks = { setup: "", teardown: "" };

interface Source {
  git: Git;
  record: RepoRecord;
}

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
export async function readConfigFile({ git, record }: Source): Promise<RepoConfig["file"]> {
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
export async function chooseHook(source: Source, name: keyof Hooks): Promise<string | Hooks> {
  const hook = hookIn(source.record, source.record.settings[name] ? null : await readConfigFile(source), name);
  if (hook instanceof Error) throw hook;
  return hook;
}

/** The script to run. Refuses unless there is one that may. `action` completes "Cannot …". */
export async function requireHook(source: Source, name: keyof Hooks, action: string): Promise<string> {
  const refuse = (reason: string, code: string): never => {
    throw new Refusal("conflict", `Cannot ${action}: ${reason}`, code);
  };
  const hook = await chooseHook(source, name).catch((error: unknown) => refuse(messageOf(error), "broken_config"));
  if (typeof hook !== "string") return refuse(`the ${name} script in ${CONFIG_FILE} is not approved yet`, "unapproved");
  return hook ||
    refuse(`it has no ${name} script. Set one on the repository's page, or in ${CONFIG_FILE}`, "no_script");
}

/** Like `chooseHook`, for a file that was read already. */
export function hookIn(record: RepoRecord, file: RepoConfig["file"], name: keyof Hooks): string | Hooks | Error {
  if (record.settings[name] || !file) return record.settings[name];
  const { approved: _, error, ...hooks } = file;
  if (error) return new Error(error);
  return mayRun(hooks, name, record.approved) ? hooks[name] ?? "" : hooks;
}

function mayRun(hooks: Hooks, name: keyof Hooks, approved: Partial<Hooks> = {}): boolean {
  return !hooks[name] || hooks[name] === approved[name];
}
