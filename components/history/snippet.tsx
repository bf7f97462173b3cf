// The text around a match, with the words of the search marked.

import type { ComponentChildren, VNode } from "preact";
import { findTerms, termsOf } from "../../protocol/search.ts";

export function Snippet({ text, query }: { text: string; query: string }): VNode {
  const spans = Array.from(findTerms(text, termsOf(query)), ({ span }) => span).sort(([a], [b]) => a - b);
  const parts: ComponentChildren[] = [];
  let position = 0;
  for (const [start, end] of spans) {
    if (start < position) continue;
    const marked = <mark class="rounded-xs bg-match font-medium text-ink">{text.slice(start, end)}</mark>;
    parts.push(text.slice(position, start), marked);
    position = end;
  }
  return <span class="line-clamp-3 text-sm text-muted wrap-anywhere">{parts}{text.slice(position)}</span>;
}
