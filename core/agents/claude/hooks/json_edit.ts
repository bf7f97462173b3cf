// Adds to and removes from a JSON file's text, and leaves every other byte alone. Removing undoes adding exactly.

import { type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";

/** Throws an error that names the line. */
export function parseJson(text: string): Node {
  const errors: ParseError[] = [];
  const root = parseTree(text.replace(/^\ufeff/, " "), errors, { allowTrailingComma: true });
  const [error] = errors;
  if (root && !error) return root;
  const line = text.slice(0, error?.offset).split("\n").length;
  throw new SyntaxError(`line ${line} is not valid JSON${error ? ` (${printParseErrorCode(error.error)})` : ""}`);
}

/** Of keys that repeat, the last counts. */
export function member(object: Node | undefined, key: string): Node | undefined {
  if (object?.type !== "object") return undefined;
  return object.children?.findLast(({ children }) => children?.[0]?.value === key)?.children?.[1];
}

/** Adds a last member to an object, or with no `key` a last element to an array, laid out as the file is. */
export function append(text: string, container: Node, value: unknown, key?: string): string {
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const unit = text.match(/^[ \t]+(?=")/m)?.[0] ?? "  ";
  const marginAt = (offset: number): string =>
    text.slice(text.lastIndexOf("\n", offset) + 1).match(/^[ \t]*/)?.[0] ?? "";
  const label = key === undefined ? "" : `${JSON.stringify(key)}: `;
  const onOwnLines = (margin: string): string =>
    `\n${label}${JSON.stringify(value, null, unit)}`.replaceAll("\n", newline + margin);

  const last = container.children?.at(-1);
  if (!last) {
    const margin = marginAt(container.offset);
    const closing = text.slice(container.offset, endOf(container)).includes("\n") ? "" : newline + margin;
    return splice(text, container.offset + 1, container.offset + 1, onOwnLines(margin + unit) + closing);
  }
  const isInline = !text.slice(container.offset, last.offset).includes("\n");
  const addition = isInline ? ` ${label}${JSON.stringify(value)}` : onOwnLines(marginAt(last.offset));
  return splice(text, endOf(last), endOf(last), `,${addition}`);
}

/** Removes a value, with its key if it has one. */
export function remove(text: string, value: Node): string {
  const item = value.parent?.type === "property" ? value.parent : value;
  const container = item.parent ?? item;
  const siblings = container.children ?? [];
  const [before, after] = [-1, 1].map((step) => siblings[siblings.indexOf(item) + step]);
  if (before) return splice(text, endOf(before), endOf(item), "");
  if (after) return splice(text, item.offset, after.offset, "");
  return splice(text, container.offset + 1, endOf(container) - 1, "");
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}

function splice(text: string, from: number, to: number, replacement: string): string {
  return text.slice(0, from) + replacement + text.slice(to);
}
