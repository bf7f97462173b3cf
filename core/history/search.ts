// Searching and paging the list of conversations.

import type { List } from "../../protocol/rest.ts";
import { fold } from "../../protocol/search.ts";
import { Refusal } from "../platform/refusal.ts";
import { type Listing, newestFirst, type Place } from "./listing.ts";

const PAGE_ITEMS = 50;

/** Each term must occur in what the list holds of a conversation, or in its text. `inText` has a set for each term. */
export function withTerms(listings: readonly Listing[], terms: string[], inText: Set<string>[]): Listing[] {
  return listings.filter((listing) =>
    terms.every((term, at) => inText[at]?.has(listing.claudeSessionId) || isListedWith(listing, term))
  );
}

/** `listings` are newest first. */
export function pageOf(listings: readonly Listing[], cursor?: string): List<Listing> {
  const after = cursor ? placeOf(cursor) : undefined;
  const rest = after ? listings.filter((listing) => newestFirst(after, listing) < 0) : listings;
  const last = rest.length > PAGE_ITEMS ? rest[PAGE_ITEMS - 1] : undefined;
  return {
    items: rest.slice(0, PAGE_ITEMS),
    next: last && `${last.updatedAt}.${last.modifiedAt}.${last.claudeSessionId}`,
  };
}

/** For a query of nothing but punctuation, which the full-text index does not hold. */
export function withSymbols(listings: readonly Listing[], query: string): Listing[] {
  const words = query.match(/\S+/g) ?? [];
  return listings.filter((listing) => words.every((word) => fieldsOf(listing).some((field) => field.includes(word))));
}

const foldedListings = new WeakMap<Listing, { fields: string; id: string }>();

function isListedWith(listing: Listing, term: string): boolean {
  const folded = foldedListings.get(listing) ??
    { fields: fieldsOf(listing).map(fold).join("\n"), id: fold(listing.claudeSessionId) };
  foldedListings.set(listing, folded);
  return folded.fields.includes(term) || folded.id === term;
}

function fieldsOf({ customTitle, aiTitle, firstPrompt, lastPrompt, gitBranch, cwd }: Listing): string[] {
  return [customTitle, aiTitle, firstPrompt, lastPrompt, gitBranch, cwd];
}

function placeOf(cursor: string): Place {
  const [, updatedAt, modifiedAt, claudeSessionId] = /^(-?\d+)\.(-?\d+)\.(.+)$/.exec(cursor) ?? [];
  if (!claudeSessionId) throw new Refusal("invalid", `Cannot list from the cursor "${cursor}": no page ended there`);
  return { updatedAt: Number(updatedAt), modifiedAt: Number(modifiedAt), claudeSessionId };
}
