// Sessions as clients see them.

import type { ControlChange, Controls } from "./controls.ts";
import type { Dialog } from "./dialogs.ts";
import type { OnMachine } from "./machines.ts";

/** `shell`, `bash`, or the id of an agent, such as `claude`. */
export type Command = string;
export type Activity = "busy" | "waiting" | "idle";

/** What is true of any program in a terminal. */
export interface ProcessState {
  id: string;
  command: Command;
  cwd: string;
  /** The program's pid, not its shim's. */
  pid: number | null;
  status: "starting" | "running" | "exited";
  exitCode: number | null;
  signal: string | null;
  createdAt: number;
  endedAt: number | null;
  /** The user ended it: through Arboretum, or by declining one of the agent's questions at its start. */
  stopped: boolean;
  /** A shutdown or a kill ended it. It has no exit status if its shim vanished too, or if it is not managed. */
  cutShort: boolean;
  /** Its shim is alive but does not answer. */
  unresponsive: boolean;
}

/** What is true of an agent alone. For a shell it is `NO_AGENT`. */
export interface AgentState {
  claudeSessionId: string | null;
  title: string | null;
  activity: Activity | null;
  waitingFor: string | null;
  dialog: Dialog | null;
  /** How the latest turn ended. Null before the first, during one, and after an interruption. */
  outcome: Outcome | null;
  /** Nobody has looked at `outcome` yet, on any device. */
  unread: boolean;
  /** Prompts that wait for Claude to be idle, in the order that they will be sent. */
  queue: QueuedPrompt[];
  /** Set while a request to the model fails, and the agent tries it again by itself. */
  retrying?: Retrying;
  /** Why it exited, in words, where that is known. */
  exitReason?: string;
  /** As the agent last reported them. */
  model?: string;
  effort?: string;
  permissionMode?: string;
  controlChange?: ControlChange;
  /** Set while a stopped turn or a queued prompt waits for a usage limit to reset. */
  limitWait?: LimitWait;
}

export interface LimitWait {
  /** It can be in the past, while the agent is about to go on by itself. */
  resetsAt: number;
  /** The limit stopped a turn of this session. Otherwise only queued prompts wait. */
  hasStoppedTurn: boolean;
}

export interface Retrying {
  /** The error, where the agent shows it. */
  error: string;
  attempt: number;
  maxAttempts: number;
}

export interface Outcome {
  kind: "finished" | "error" | "limit";
  /** Claude's last words, or its error message. */
  message: string;
  at: number;
  /** Only for a `limit`. Null where it is unknown, as after a passing 429. */
  resetsAt?: number | null;
}

export interface QueuedPrompt {
  id: string;
  text: string;
  /** How many images go with it. */
  images: number;
  /** Why it is not sent although Claude is idle, and what to do about that. */
  obstacle?: string;
  /** Set while it is held back until the user goes on, or a usage limit resets. */
  pausedBy?: PauseReason;
}

export type PauseReason = "error" | "limit" | "stop";

export interface SessionSummary extends ProcessState, AgentState, OnMachine {
  /** False for a `claude` that was started in some other terminal. */
  managed: boolean;
  worktreeId: string | null;
  /** For an unmanaged one that was typed into a shell of Arboretum's: that shell's session. */
  shellId?: string;
  /** An agent from the config file. Nothing is known of its state, which stays `NO_AGENT`. */
  terminalOnly?: boolean;
  /** It reviews a worktree, and is given none of its work. */
  readOnly?: boolean;
}

export const NO_AGENT: AgentState = {
  claudeSessionId: null,
  title: null,
  activity: null,
  waitingFor: null,
  dialog: null,
  outcome: null,
  unread: false,
  queue: [],
};

/** The body of `POST /sessions`. */
export interface NewSession extends Controls, PromptFiles {
  command: Command;
  cwd?: string;
  worktreeId?: string;
  prompt?: string;
  /** A `claudeSessionId`. It runs with that conversation's agent and in its directory, whatever the request says. */
  resume?: string;
  /** With `resume`: start a copy. */
  fork?: boolean;
  /** With `resume`: first end the process in which the conversation is live. */
  takeOver?: boolean;
  cols?: number;
  rows?: number;
}

/** The body of `POST /sessions/:id/prompt`. */
export interface NewPrompt extends PromptFiles {
  text: string;
}

/** What goes with a prompt. */
export interface PromptFiles {
  /** Ids from `POST /images`. */
  images?: string[];
  /** Ids from `POST /uploads`. */
  files?: string[];
}
