// One conversation as it is read. A position in it is a byte offset in its transcript, which only grows.

import type { Topic } from "./live.ts";

export interface TranscriptRef {
  claudeSessionId: string;
  /** One of its subagents, by its `agentId` or by the id of the tool call that started it. */
  subagent?: string;
}

export interface ToolCall {
  kind: "call";
  callId: string;
  name: string;
  /** What it acts on, in one line. */
  summary: string;
  input: Record<string, unknown>;
  /** For an edit: the lines that it asks to remove and add. `input` then has only the path. */
  diff?: string;
}

/** It is an entry of its own, since it can come later than its call, or on another page. */
export interface ToolResult {
  kind: "result";
  callId: string;
  outcome: "done" | "failed" | "declined";
  text: string;
  /** For an edit: the unified diff that was applied. */
  diff?: string;
  /** The answers to a question, or the reason for a denial. */
  decision?: string;
  agentId?: string;
}

export type EntryBody =
  | { kind: "prompt"; text: string; images: number }
  | { kind: "reply" | "thinking" | "error"; text: string }
  /** A slash command or a `!` shell command, and what one printed. */
  | { kind: "command" | "output"; text: string }
  /** `summary` is what a compacted conversation goes on from. */
  | { kind: "notice" | "interruption" | "summary"; text: string }
  | ToolCall
  | ToolResult;

export type Entry<Body extends EntryBody = EntryBody> = Body & {
  id: string;
  uuid: string;
  /** Where its record starts. */
  offset: number;
  at: number;
  /** Some text in it was cut short. `GET /history/:id/entries/:entryId` has more. */
  clipped: boolean;
};

/** The entries of the records from `start` up to `end`, oldest first. */
export interface Page {
  entries: Entry[];
  start: number;
  end: number;
  /** A page that was read forwards filled up before the transcript's end. */
  more: boolean;
}

export interface Todo {
  text: string;
  status: "pending" | "in_progress" | "completed";
}

export interface Tokens {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
}

/** What takes the whole transcript to know. */
export interface Tally {
  model: string | null;
  /** The size of the latest request. */
  contextTokens: number;
  tokens: Tokens;
  todos: Todo[];
}

export interface ConversationPage extends Page {
  claudeSessionId: string;
  /** Null while a long transcript is being counted. `GET /history/:id/tally` waits for it. */
  tally: Tally | null;
  /** How far the user has read, on any device. Null if they never opened it. */
  seen: number | null;
  /** The `uuid`s of the prompts, on any page, that Stop took back before the agent had begun to answer. */
  withdrawn?: string[];
}

export const NO_TOKENS: Tokens = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

/** A session has no transcript before its first prompt. */
export function emptyConversation(claudeSessionId: string): ConversationPage {
  const tally = { model: null, contextTokens: 0, tokens: NO_TOKENS, todos: [] };
  return { claudeSessionId, entries: [], start: 0, end: 0, more: false, seen: null, tally };
}

export function conversationTopic({ claudeSessionId, subagent }: TranscriptRef): Topic {
  return `conversation:${claudeSessionId}${subagent ? `/${subagent}` : ""}`;
}

export function transcriptOf(topic: Topic): TranscriptRef | undefined {
  const [, claudeSessionId, subagent] = /^conversation:([^/]+)(?:\/(.+))?$/.exec(topic) ?? [];
  return claudeSessionId ? { claudeSessionId, subagent } : undefined;
}

/** Claude Code 2.1.175 can write a reply before its prompt, so time orders entries, and the file only breaks ties. */
export function inOrder(entries: Entry[]): Entry[] {
  return entries.toSorted((a, b) => a.at - b.at || a.offset - b.offset);
}
