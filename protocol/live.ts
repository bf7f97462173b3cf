// What an open page is kept current on.

import type { AttentionItem } from "./attention.ts";
import type { Machine } from "./machines.ts";
import type { SessionSummary } from "./sessions.ts";
import type { Usage } from "./usage.ts";
import type { Repo, Worktree } from "./worktrees.ts";

/** Everything that the dashboard shows. It is sent whole once, and then as changes. */
export interface Overview {
  /** The user's home directory, which pages write as `~`. */
  home: string;
  /** Names the daemon's process, and differs after a restart. */
  run?: string;
  sessions: SessionSummary[];
  repos: Repo[];
  worktrees: Worktree[];
  /** In the order of the queue. */
  attention: AttentionItem[];
  usage?: Usage;
  /** Where there are other machines, and they were asked for. The lists above then hold their rows too. */
  machines?: Machine[];
  /** The machine that a page is about, if it is another. */
  machine?: string;
}

/** Anything else that a page shows. The daemon says only that it changed, and the page fetches it again. */
export type Topic =
  | "history"
  | "trash"
  | "backlog"
  | "absence"
  | "devices"
  | "saved_prompts"
  | "notifications"
  /** Never announced. While it is watched, GitHub is asked more often. */
  | "pull_requests"
  | `conversation:${string}`
  | `changes:${string}`
  /** By the repository's id. */
  | `landings:${string}`
  /** The turns and undos of a worktree, or the turns of a conversation, by its id. */
  | `turns:${string}`
  /** A worktree's script, by the worktree's id. */
  | `setup:${string}`
  | `check:${string}`
  | `run:${string}`
  | `teardown:${string}`;

/** What the user has before their eyes. A hidden tab looks at nothing. */
export interface Attention {
  sessionIds: string[];
  /** The "Needs you" queue, which shows every open dialog. */
  queue: boolean;
  /**
   * The ids of the `AttentionItem`s that the page has drawn. Only these are marked as read, or not pushed. Where it is
   * left out, each `attention` and `ping` message confirms whatever there is at that moment.
   */
  seen?: string[];
}
