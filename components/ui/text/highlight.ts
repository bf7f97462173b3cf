// Syntax colours. This brings in every grammar, so a page imports it only on demand.

import { common, createLowlight } from "lowlight";

/** Past this, colouring would hold up the page for longer than it is worth. */
const MAX_CHARS = 50_000;

const COLOURS: [RegExp, string][] = [
  [/^hljs-(keyword|selector-tag|name|doctag|template-tag|meta|deletion)$/, "text-code-keyword"],
  [/^hljs-(string|regexp|addition|link)$/, "text-code-string"],
  [/^hljs-(number|literal|symbol|bullet|attr|attribute|variable)$/, "text-code-number"],
  [/^hljs-(comment|quote)$/, "text-code-comment"],
  [/^hljs-(title|type|built_in|section|selector-class|selector-id)$/, "text-code-name"],
];

const lowlight = createLowlight(common);

export interface Span {
  text: string;
  /** A Tailwind class. */
  colour?: string;
}

type Node = ReturnType<typeof lowlight.highlight>["children"][number];

/** `language` is a name or a file extension. The spans always spell `code`, in one piece for a language not known. */
export function highlight(code: string, language: string): Span[] {
  if (code.length > MAX_CHARS || !lowlight.registered(language)) return [{ text: code }];
  return lowlight.highlight(language, code).children.flatMap((node) => spansOf(node));
}

function spansOf(node: Node, inherited?: string): Span[] {
  if (node.type === "text") return [{ text: node.value, colour: inherited }];
  if (node.type !== "element") return [];
  const [scope = ""] = node.properties.className as string[];
  const colour = scope === "hljs-subst" ? undefined : COLOURS.find(([scopes]) => scopes.test(scope))?.[1] ?? inherited;
  return node.children.flatMap((child) => spansOf(child, colour));
}
