// A repository's `.arboretum.jsonc`, and which hooks may run.

import { join } from "node:path";
import type { Node, ParseError } from "jsonc-parser";
import type { Hooks, RepoConfig } from "../../protocol/worktrees.ts";
import { messageOf } from "../refusal.ts";
import type { Tracker } from "./tracker.ts";

export const CONFIG_FILE = ".arboretum.jsonc";
const NO_HOOKS: Hooks = { setup: "", teardown: "" };

/** Throws an error that names the line. A hook is a string, or a list of lines. */
export async function parseConfig(text: string): Promise<Hooks> {
  const { parseTree, printParseErrorCode } = await import("jsonc-parser");
  const fail = (offset: number, reason: string): never => {
    throw new Error(`${CONFIG_FILE}, line ${text.slice(0, offset).split(/\r\n?|\n/).length}: ${reason}`);
  };
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (text.includes("\0")) fail(0, "the file must be saved as UTF-8");
  for (const { offset, error } of errors) {
    fail(offset, printParseErrorCode(error).replace(/\B[A-Z]/g, " $&").toLowerCase());
  }
  if (root && root.type !== "object") fail(root.offset, 'expected an object, such as { "setup": "npm ci" }');

  const hooks: Partial<Hooks> = {};
  for (const property of root?.children ?? []) {
    const [key, value] = property.children as [Node, Node];
    const name = String(key.value);
    if (name !== "setup" && name !== "teardown") {
      return fail(key.offset, `unknown setting "${name}"; the settings are "setup" and "teardown"`);
    }
    if (name in hooks) fail(key.offset, `"${name}" is set twice`);
    const lines = value.type === "null" ? [] : value.type === "array" ? value.children ?? [] : [value];
    const wrong = lines.find(({ type }) => type !== "string");
    if (wrong) fail(wrong.offset, `"${name}" must be a command in quotes, or a list of them`);
    hooks[name] = lines.map((line) => line.value).join("\n").trim();
  }
  return { ...NO_HOOKS, ...hooks };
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
    return error instanceof Deno.errors.NotFound ? null : { ...NO_HOOKS, approved: false, error: messageOf(error) };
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
