// What an agent brings to History: where its transcripts are, and what their records mean.

import type { EntryBody, Tally } from "../../protocol/conversation.ts";
import type { Summary } from "./summary.ts";
import type { Line, Transcript } from "./transcript.ts";
import type { TranscriptFile } from "./transcript_file.ts";

export interface TranscriptReader {
  /** The id of the agent that wrote the file. Undefined if it is none of this reader's. */
  agentOf(path: string): string | undefined;
  /** By conversation id. */
  all(): Promise<Map<string, TranscriptFile>>;
  find(conversationId: string): Promise<TranscriptFile | undefined>;
  findSubagent(conversation: TranscriptFile, subagentId: string): Promise<TranscriptFile | undefined>;
  /** Undefined while it holds nothing to read or resume. */
  summarize(transcript: Transcript): Promise<Summary | undefined>;
  /** Undefined for a line that cannot be read or holds no entry. A text of more than `chars` may be cut short. */
  readLine(transcript: Transcript, line: Line, chars: number): Promise<LineContent | undefined>;
  /** An image of the prompt on that line. Missing for an agent whose transcripts do not hold them. */
  readImage?(transcript: Transcript, line: Line, index: number): Promise<StoredImage | undefined>;
  startTally(path: string): TallyCounter;
}

export interface StoredImage {
  mediaType: string;
  base64: string;
}

export interface LineContent {
  uuid: string;
  /** 0 if the record has no time. */
  at: number;
  bodies: EntryBody[];
}

/** Is given each line of one transcript once, in order. */
export interface TallyCounter {
  count(transcript: Transcript, line: Line): Promise<void>;
  readonly tally: Tally;
}
