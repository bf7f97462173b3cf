// The WebSocket's control messages, each a JSON text frame.

import type { AttentionItem } from "./attention.ts";
import type { Answer } from "./dialogs.ts";
import type { Attention, Overview, Topic } from "./live.ts";
import type { Announcement } from "./push.ts";
import type { SessionSummary } from "./sessions.ts";
import type { Size, ViewerMode } from "./terminal.ts";
import type { Usage } from "./usage.ts";
import type { Repo, Worktree } from "./worktrees.ts";

export const PROTOCOL_VERSION = 1;

export type ClientMessage =
  | { type: "hello"; version: number }
  | ({ type: "attach"; sessionId: string; mode: ViewerMode } & Size)
  /** `bytes` is the total of payload bytes that the terminal has processed since the attach. */
  | { type: "ack"; channel: number; bytes: number }
  /** The size that this viewer would like. It applies while the terminal follows this viewer. */
  | ({ type: "resize"; channel: number } & Size)
  /** Makes the terminal follow this viewer, as typing does. */
  | { type: "fit"; channel: number }
  | { type: "detach"; channel: number }
  | ({ type: "answer"; sessionId: string } & Answer)
  | { type: "subscribe"; allMachines?: boolean }
  | { type: "watch"; topics: Topic[] }
  | ({ type: "attention" } & Attention)
  | { type: "ping" };

/** What an error is about, as far as the refused message said. */
export interface Subject {
  /** The refused message's `type`, or `input` for a frame. */
  request?: string;
  sessionId?: string;
  dialogId?: string;
  channel?: number;
}

export interface ErrorMessage extends Subject {
  type: "error";
  code: string;
  message: string;
}

export type ServerMessage =
  | { type: "hello_ok"; version: number }
  | ({ type: "attached"; sessionId: string; channel: number } & Size)
  | ({ type: "resized"; channel: number } & Size)
  | { type: "answered"; sessionId: string; dialogId: string }
  | { type: "session"; session: SessionSummary }
  | ({ type: "overview" } & Overview)
  | { type: "repo"; repo: Repo }
  | { type: "worktree"; worktree: Worktree }
  | { type: "attention"; items: AttentionItem[] }
  | { type: "usage"; usage: Usage }
  | { type: "removed"; kind: "session" | "repo" | "worktree"; id: string }
  | { type: "changed"; topic: Topic }
  | { type: "announcement"; announcement: Announcement }
  | { type: "pong" }
  | ErrorMessage;
