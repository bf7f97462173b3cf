// Settings files: one JSON object, with the comments and trailing commas that people write.

import { getNodeValue, type Node, parse, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";

export interface Setting<Name> {
  name: Name;
  value: unknown;
  line: number;
}

/** Throws an error that starts with the line, as in `line 3: "port" is set twice`. */
export function parseSettings<Name extends string>(text: string, names: readonly Name[]): Setting<Name>[] {
  const lineOf = (offset: number): number => text.slice(0, offset).split(/\r\n?|\n/).length;
  const fault = (offset: number, reason: string): Error => new Error(`line ${lineOf(offset)}: ${reason}`);

  if (text.includes("\0")) throw fault(0, "the file must be saved as UTF-8");
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  for (const { offset, length, error } of errors) {
    const reason = printParseErrorCode(error).replace(/\B[A-Z]/g, " $&").toLowerCase();
    throw fault(offset, length > 0 ? `${reason} at ${text.slice(offset, offset + Math.min(length, 40))}` : reason);
  }
  if (root && root.type !== "object") throw fault(root.offset, "expected an object, between { and }");

  const settings: Setting<Name>[] = [];
  for (const property of root?.children ?? []) {
    const [{ value: name, offset }, node] = property.children as [Node, Node];
    if (!names.includes(name)) throw fault(offset, `unknown setting "${name}"; the settings are ${names.join(", ")}`);
    if (settings.some((earlier) => earlier.name === name)) throw fault(offset, `"${name}" is set twice`);
    settings.push({ name, value: getNodeValue(node), line: lineOf(offset) });
  }
  return settings;
}

/** As much of it as can be read. Undefined if it is nested so deeply that the parser runs out of stack. */
export function parseLeniently(text: string, errors: ParseError[] = []): unknown {
  try {
    return parse(text, errors, { allowTrailingComma: true });
  } catch {
    return undefined;
  }
}
