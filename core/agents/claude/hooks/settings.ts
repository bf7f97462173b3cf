// Arboretum's entries in the user's own `settings.json`, through which a plain `claude` reaches the daemon.

import { dirname, join } from "node:path";
import type { Node } from "jsonc-parser";
import { writeFileAtomic } from "../../../platform/atomic_write.ts";
import { isReachable } from "../../../platform/paths.ts";
import { messageOf, Refusal } from "../../../platform/refusal.ts";
import { hookGroups } from "./events.ts";
import { append, member, parseJson, remove } from "./json_edit.ts";

export interface SettingsChange {
  path: string;
  before: string;
  after: string;
}

/** Works out what `edit` would make of the file, and writes nothing. */
export async function planChange(claudeDir: string, edit: (text: string) => string): Promise<SettingsChange> {
  const path = join(claudeDir, "settings.json");
  try {
    const bytes = await isReachable(path) ? await Deno.readFile(path) : undefined;
    const before = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
    const text = before.trim() ? before : "{}\n";
    const after = edit(text);
    return { path, before, after: after === text ? before : after };
  } catch (error) {
    throw new Refusal("invalid", `Cannot change "${path}", left as it is: ${messageOf(error)}`);
  }
}

/** In one step, since running sessions read the file whenever it changes. */
export async function applyChange({ path, after }: SettingsChange): Promise<void> {
  try {
    await Deno.mkdir(dirname(path), { recursive: true });
    await writeFileAtomic(path, after);
  } catch (error) {
    throw new Refusal("unavailable", `Cannot write "${path}": ${messageOf(error)}`);
  }
}

export function withHooks(text: string, command: string): string {
  return hookGroups(command).reduce((text, [event, group]) => {
    const root = expect(parseJson(text), "object", "the file");
    const hooks = member(root, "hooks");
    if (!hooks) return append(text, root, { [event]: [group] }, "hooks");
    const groups = member(expect(hooks, "object", '"hooks"'), event);
    if (!groups) return append(text, hooks, [group], event);
    return findHook(expect(groups, "array", `"hooks.${event}"`), command) ? text : append(text, groups, group);
  }, text);
}

export function withoutHooks(text: string, command: string): string {
  const hooks = member(parseJson(text), "hooks");
  const hook = hooks?.children?.map(({ children }) => findHook(children?.[1], command)).find(Boolean);
  return hook ? withoutHooks(remove(text, outermostHolder(hook)), command) : text;
}

/** As after an upgrade to a version that needs one more. */
export function lacksSomeHooks(text: string, command: string): boolean {
  return withoutHooks(text, command) !== text && withHooks(text, command) !== text;
}

export function disablesHooks(text: string): boolean {
  return member(parseJson(text), "disableAllHooks")?.value === true;
}

function findHook(groups: Node | undefined, command: string): Node | undefined {
  const hooks = groups?.children?.flatMap((group) => member(group, "hooks")?.children ?? []);
  return hooks?.find((hook) => member(hook, "command")?.value === command);
}

/** The largest value that holds nothing but `node`, short of the whole file. */
function outermostHolder(node: Node): Node {
  const container = node.parent?.type === "property" ? node.parent.parent : node.parent;
  return container?.parent && container.children?.length === 1 ? outermostHolder(container) : node;
}

function expect(node: Node, type: "object" | "array", what: string): Node {
  if (node.type !== type) throw new TypeError(`${what} should be an ${type}, but is of type ${node.type}`);
  return node;
}
