// The words that differ between a removed line and the one that replaces it. A page imports this only on demand.

import { diffArrays } from "diff";
import type { DiffLine } from "../../../protocol/changes.ts";
import { sideBySide, type Stretch } from "./rows.ts";

/** A run of other characters outside ASCII stays whole, so that no emoji is cut into its parts. */
const TOKEN = /[\p{L}\p{N}\p{M}_]+|\s+|\P{ASCII}+|./gsu;
/** Lines that share less than this were rewritten, and marks all over them would say nothing. */
const MIN_SHARED = 0.4;
/** Bounds the time that one pair of lines takes. */
const MAX_EDITS = 60;

export function changedWords(lines: DiffLine[]): Map<DiffLine, Stretch[]> {
  const marks = new Map<DiffLine, Stretch[]>();
  for (const [before, after] of sideBySide(lines)) {
    const found = before && after && before !== after && compare(before.text, after.text);
    if (found) marks.set(before, found.removed).set(after, found.added);
  }
  return marks;
}

function compare(before: string, after: string): { removed: Stretch[]; added: Stretch[] } | undefined {
  const parts = diffArrays(before.match(TOKEN) ?? [], after.match(TOKEN) ?? [], { maxEditLength: MAX_EDITS }) ?? [];
  const [removed, added]: [Stretch[], Stretch[]] = [[], []];
  let [inBefore, inAfter, shared] = [0, 0, 0];
  for (const part of parts) {
    const text = part.value.join("");
    if (part.removed) removed.push([inBefore, inBefore + text.length]);
    else if (part.added) added.push([inAfter, inAfter + text.length]);
    else shared += text.trim().length;
    if (!part.added) inBefore += text.length;
    if (!part.removed) inAfter += text.length;
  }
  return shared >= MIN_SHARED * Math.min(before.trim().length, after.trim().length) ? { removed, added } : undefined;
}
