// Past conversations as a list.

import type { List } from "./rest.ts";

export interface PastConversation {
  claudeSessionId: string;
  /** The id of the agent that it was held with. A daemon of an older release leaves it out, for `claude`. */
  agent?: string;
  /** The directory that it was started in, under its present name. It is resumed there. */
  cwd: string;
  /** Set while that directory is in the trash. */
  trashId?: string;
  /** The user's name for it, else the agent's, else the start of its first prompt. */
  title: string | null;
  gitBranch: string | null;
  lastPrompt: string | null;
  /** The time of its latest message. */
  updatedAt: number;
}

/** Where a search found its words in what was said or run. */
export interface Match {
  entryId: string;
  /** The text around them, plain and on one line. */
  snippet: string;
}

export interface HistoryItem extends PastConversation {
  /** Some process has it open, in Arboretum or elsewhere. */
  live: boolean;
  match?: Match;
}

export interface IndexProgress {
  done: number;
  total: number;
}

export interface HistoryList extends List<HistoryItem> {
  /** How many conversations match, on all pages. */
  total: number;
  /** Set while transcripts are still being read, and the list may be incomplete. */
  indexing: IndexProgress | null;
  /** Why only titles, prompts, branches and folders were searched. */
  problem?: string;
}
