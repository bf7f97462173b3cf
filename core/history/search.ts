// Searching and paging the list of conversations.

import type { List } from "../../protocol/rest.ts";
import { Refusal } from "../platform/refusal.ts";
import type { Listing } from "./catalog.ts";

const PAGE_ITEMS = 50;

/** A cursor is a place in the order, not a count, so a conversation that moves to the top shifts no later page. */
type Place = Pick<Listing, "updatedAt" | "modifiedAt" | "claudeSessionId">;

export function newestFirst(a: Place, b: Place): number {
  return b.updatedAt - a.updatedAt || b.modifiedAt - a.modifiedAt ||
    Number(a.claudeSessionId > b.claudeSessionId) - Number(a.claudeSessionId < b.claudeSessionId);
}

/** Every word of `query` must occur, in any case and in any of the fields. */
export function search(listings: Listing[], query: string, cursor?: string): List<Listing> & { total: number } {
  const words = folded(query).split(/\s+/).filter(Boolean);
  const matches = listings.filter((listing) => words.length === 0 || hasAll(listing, words)).sort(newestFirst);
  const after = cursor ? placeOf(cursor) : undefined;
  const rest = after ? matches.filter((listing) => newestFirst(after, listing) < 0) : matches;
  const last = rest.length > PAGE_ITEMS ? rest[PAGE_ITEMS - 1] : undefined;
  const next = last && `${last.updatedAt}.${last.modifiedAt}.${last.claudeSessionId}`;
  return { items: rest.slice(0, PAGE_ITEMS), next, total: matches.length };
}

function hasAll(listing: Listing, words: string[]): boolean {
  const { customTitle, aiTitle, firstPrompt, lastPrompt, gitBranch, cwd, claudeSessionId } = listing;
  const haystack = folded([customTitle, aiTitle, firstPrompt, lastPrompt, gitBranch, cwd].join("\n"));
  return words.every((word) => haystack.includes(word) || word === claudeSessionId);
}

/** macOS spells an accented folder name differently from a keyboard. */
function folded(words: string): string {
  return words.normalize().toLowerCase();
}

function placeOf(cursor: string): Place {
  const [, updatedAt, modifiedAt, claudeSessionId] = /^(-?\d+)\.(-?\d+)\.(.+)$/.exec(cursor) ?? [];
  if (!claudeSessionId) throw new Refusal("invalid", `Cannot list from the cursor "${cursor}": no page ended there`);
  return { updatedAt: Number(updatedAt), modifiedAt: Number(modifiedAt), claudeSessionId };
}
