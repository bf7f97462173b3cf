// A conversation as the list knows it, and the list's order.

import type { Summary } from "./summary.ts";
import type { TranscriptFile } from "./transcript_file.ts";

export interface Listing extends Summary, TranscriptFile {
  claudeSessionId: string;
}

/** A cursor is a place in the order, not a count, so a conversation that moves to the top shifts no later page. */
export type Place = Pick<Listing, "updatedAt" | "modifiedAt" | "claudeSessionId">;

export function newestFirst(a: Place, b: Place): number {
  return b.updatedAt - a.updatedAt || b.modifiedAt - a.modifiedAt ||
    Number(a.claudeSessionId > b.claudeSessionId) - Number(a.claudeSessionId < b.claudeSessionId);
}
