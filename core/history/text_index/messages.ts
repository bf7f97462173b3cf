// What the daemon asks of the indexer. Each request and each answer is one line of JSON.

import type { Match } from "../../../protocol/history.ts";
import type { TranscriptFile } from "../transcript_file.ts";

export interface IndexedFile extends TranscriptFile {
  claudeSessionId: string;
}

export interface IndexerCalls {
  /** Forgets every other transcript. Returns how many of these have to be read, which `work` does in this order. */
  plan(files: IndexedFile[]): number;
  /** Reads for a moment, and returns how many transcripts are left. */
  work(): Promise<number>;
  /** For each term, the conversations that have it. */
  find(terms: string[]): string[][];
  /** For each conversation, its best match. */
  matches(claudeSessionIds: string[], terms: string[]): Promise<(Match | null)[]>;
}

export interface IndexerRequest {
  name: keyof IndexerCalls;
  args: unknown[];
}

export type IndexerAnswer = { result: unknown } | { error: string };
