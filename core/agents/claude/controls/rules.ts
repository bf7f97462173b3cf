// The rules that "Always allow" saves in a checkout's `.claude/settings.local.json`. Running sessions follow that file.
//
// It is the user's file, so it is edited as Latin-1, which keeps every byte whatever the encoding of its text.

import { Buffer } from "node:buffer";
import { readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { createScanner, type Node, parse } from "jsonc-parser";
import pLimit from "p-limit";
import { writeFileAtomic } from "../../../platform/atomic_write.ts";
import { messageOf, Refusal } from "../../../platform/refusal.ts";
import type { RuleStore } from "../../adapter.ts";
import { append, member, parseJson, remove } from "../hooks/json_edit.ts";

const MAX_FILE_BYTES = 8 * 2 ** 20;
const BOM = /^\xef\xbb\xbf/;

export class ClaudeRules implements RuleStore {
  readonly #exclusively = pLimit(1);

  async list(checkout: string): Promise<string[]> {
    const path = fileIn(checkout);
    try {
      const text = (await read(path)).replace(BOM, "");
      return [...new Set(rulesIn(text).map((node) => ruleAt(text, node)))];
    } catch (error) {
      throw new Refusal("conflict", `Cannot read the rules in "${path}": ${messageOf(error)}`);
    }
  }

  remove(checkout: string, rule: string): Promise<void> {
    return this.#edit(checkout, (text) => {
      for (let node; (node = findRule(text, rule));) text = without(text, node);
      return text;
    });
  }

  add(checkout: string, rule: string): Promise<void> {
    return this.#edit(checkout, (text) => {
      const list = allowListIn(text);
      if (!list) throw new Error('it has no "permissions.allow" list');
      return findRule(text, rule) ? text : append(text, list, Buffer.from(rule).toString("latin1"));
    });
  }

  #edit(checkout: string, change: (text: string) => string): Promise<void> {
    const path = fileIn(checkout);
    return this.#exclusively(async () => {
      const before = await read(path);
      const after = (before.match(BOM)?.[0] ?? "") + change(before.replace(BOM, ""));
      if (after !== before) await writeFileAtomic(path, Buffer.from(after, "latin1"));
    }).catch((error: unknown) => {
      throw new Refusal("conflict", `Cannot change the rules in "${path}": ${messageOf(error)}`);
    });
  }
}

function fileIn(checkout: string): string {
  return join(checkout, ".claude/settings.local.json");
}

/** A file that is missing is empty. */
async function read(path: string): Promise<string> {
  const info = await stat(path).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "ENOENT" && error.code !== "ENOTDIR") throw error;
  });
  if (!info) return "";
  if (!info.isFile() || info.size > MAX_FILE_BYTES) throw new Error("it is not a file of settings");
  const text = await readFile(path, "latin1");
  if (text.includes("\0")) throw new Error("the file must be saved as UTF-8");
  return text;
}

function allowListIn(text: string): Node | undefined {
  const list = text.trim() ? member(member(parseJson(text), "permissions"), "allow") : undefined;
  return list?.type === "array" ? list : undefined;
}

function rulesIn(text: string): Node[] {
  return allowListIn(text)?.children?.filter(({ type }) => type === "string") ?? [];
}

function findRule(text: string, rule: string): Node | undefined {
  return rulesIn(text).find((node) => ruleAt(text, node) === rule);
}

function ruleAt(text: string, { offset, length }: Node): string {
  return parse(Buffer.from(text.slice(offset, offset + length), "latin1").toString());
}

/** Where the list has comments, only the rule and one comma go, so that no comment goes with them. */
function without(text: string, node: Node): string {
  const { offset = 0, length = 0, children = [] } = node.parent ?? {};
  const scanner = createScanner(text.slice(0, offset + length));
  const commas: number[] = [];
  let hasComments = false;
  for (scanner.setPosition(offset); scanner.getPosition() < offset + length;) {
    scanner.scan();
    const at = scanner.getTokenOffset();
    if (text[at] === ",") commas.push(at);
    hasComments ||= text[at] === "/";
  }
  if (!hasComments) return remove(text, node);
  const index = children.indexOf(node);
  const comma = commas[index] ?? commas[index - 1];
  const blanked = comma === undefined ? text : `${text.slice(0, comma)}\0${text.slice(comma + 1)}`;
  return (blanked.slice(0, node.offset) + blanked.slice(node.offset + node.length)).replace("\0", "");
}
