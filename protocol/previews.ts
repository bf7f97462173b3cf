// A worktree's running application: its run script, and previews of its servers.

import type { Hooks, ScriptOutput } from "./worktrees.ts";

/** A script that was stopped, or that succeeded, is `stopped`. So is one that never ran. */
export type RunState = "running" | "failed" | "stopped";

/** The result of `GET /worktrees/:id/run`. */
export interface RunReport extends ScriptOutput {
  state: RunState;
  /** Why it failed, or why it cannot be started. */
  error: string | null;
  /** What Run would start. Blank if the repository has no run script, or it awaits approval. */
  script: string;
  /** What awaits approval. */
  unapproved: Hooks | null;
}

/** The result of `POST /worktrees/:id/preview`. */
export interface PreviewLink {
  /** Works once, within a minute, with no other credential. */
  url: string;
}

/** The result of `POST /previews/listener`. */
export interface PreviewListenerInfo {
  port: number;
}

/** On each answer that the preview listener makes itself. Its value says why the application did not answer. */
export const PREVIEW_HEADER = "arboretum-preview";

/** The worktree's page, with the run script's log open. */
export function runLogPath(worktreeId: string): string {
  return `/worktrees/${worktreeId}?log=run`;
}
