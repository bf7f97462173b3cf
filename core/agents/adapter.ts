// All that the rest of the daemon knows of a coding agent. Only `agents/<name>/` knows its files, hooks and screens.

import type { AgentInfo } from "../../protocol/agents.ts";
import type { AgentOptions, Controls } from "../../protocol/controls.ts";
import type { Dialog, DialogOption, Question } from "../../protocol/dialogs.ts";
import type { Emitter } from "../../protocol/emitter.ts";
import type { Activity, Command, Outcome, Retrying } from "../../protocol/sessions.ts";
import type { UsageWindow } from "../../protocol/usage.ts";
import type { TranscriptReader } from "../history/transcript_reader.ts";
import { Refusal } from "../platform/refusal.ts";
import type { Screen } from "../terminal/shim/protocol.ts";
import type { TerminalProcess } from "../terminal/terminal_process.ts";

/** The system refuses an argument of 128 KiB. A longer first prompt is typed in instead. */
export const MAX_ARGUMENT_BYTES: number = 100 * 1024;

/** One kind of agent. */
export interface AgentAdapter {
  /** The `command` of its sessions. */
  readonly id: Command;
  readonly transcripts: TranscriptReader;
  describe(): Promise<AgentInfo>;
  /** What the user can choose for a session in that directory. */
  options(cwd: string): Promise<AgentOptions>;
  /** Refuses a choice that it can tell would fail. */
  checkControls(controls: Controls): Promise<void>;
  /** How a prompt names a file, for the agent to read it. */
  mention(path: string): string;
  /** Absent for an agent that saves no permissions in a repository. */
  readonly rules?: RuleStore;
  /** Says how to run it, and starts nothing. Refuses a request that it can tell would fail. */
  planLaunch(request: LaunchRequest): Promise<LaunchPlan>;
  /** Begins to follow one running process. The events of one call to `emit` happened together. */
  attach(target: AttachTarget, emit: (events: AgentEvent[]) => void): AgentDriver;
  /** Why a process that failed did so, from the screen that it left. */
  explainExit(screen: Screen): ExitExplanation | undefined;
  /** Absent for an agent whose processes cannot be found unless Arboretum started them. */
  readonly discovery?: Discovery;
  /**
   * A session's id, once it has shown that it will wait at the `gateFile` that it was launched with, if it has one.
   * Absent for an agent that cannot be made to wait.
   */
  readonly gateConfirmed?: Emitter<string>;
}

/** The standing permissions that are saved in one checkout. Those of a repository's main checkout hold in all. */
export interface RuleStore {
  list(checkout: string): Promise<string[]>;
  remove(checkout: string, rule: string): Promise<void>;
  add(checkout: string, rule: string): Promise<void>;
}

export interface LaunchRequest extends Controls {
  sessionId: string;
  cwd: string;
  /** The conversation to go on with or, with `fork`, to copy. */
  resume?: string;
  fork?: boolean;
  prompt?: string;
  /** It may read files, and can change none unless the user allows that. */
  readOnly?: boolean;
  /** While this file exists, the agent's edits and commands wait. Whether they are allowed is decided as ever. */
  gateFile?: string;
  /** Holds the files that come with prompts. The agent may read them without asking. */
  uploadsDir?: string;
  /** False if the agent must not go on by itself after a usage limit. */
  autoContinue?: boolean;
}

export interface LaunchPlan {
  argv: string[];
  env: Record<string, string>;
  conversationId: string;
  /** The first prompt is in `argv`. Otherwise it has to be queued. */
  sendsPrompt: boolean;
}

export interface AttachTarget {
  sessionId: string;
  /** Absent for a process in someone else's terminal. */
  terminal?: TerminalProcess;
  /** As far as it is known so far. */
  conversationId: string | null;
  /** The prompt that it was started with, unless the turn for that is known to be over. */
  firstPrompt?: string;
}

export interface ExitExplanation {
  reason: string;
  /** The user declined something that the agent cannot start without. */
  isUsersChoice: boolean;
}

/** Acts on one running process. Disposing of it leaves the process running. */
export interface AgentDriver extends Disposable {
  /** Resolves once it has reported how the process stands. */
  readonly ready: Promise<void>;
  /** Tries once to send a prompt to an idle agent. */
  send(prompt: OutgoingPrompt, saveProgress: SaveProgress): Promise<SendResult>;
  /** Resolves with a reason for denying that the dialog had no room for, if any, so that it can follow as a prompt. */
  answer(dialogId: string, choice: Choice): Promise<string | undefined>;
  /** Resolves once the turn has stopped. Does nothing if there is none. */
  interrupt(): Promise<void>;
  /**
   * Tries once to change one of them, for this session alone. Throws if another try would do no better.
   * Absent for an agent that takes them only at its start.
   */
  setControl?(name: keyof Controls, value: string): Promise<SendResult>;
  /** Clears away what a `setControl` left on screen when the daemon died. */
  abandonControl?(): Promise<void>;
  /** Who is to go on with a turn that a usage limit stopped. Absent for an agent that always leaves it to Arboretum. */
  whoContinues?(): Promise<Continuer>;
  /** Keeps the agent from going on by itself. Does nothing if it was not going to. */
  cancelContinuation?(): Promise<void>;
}

/** `nobody`: the user has told the agent not to. `elsewhere`: it runs in a terminal that Arboretum cannot type in. */
export type Continuer = "agent" | "arboretum" | "nobody" | "elsewhere";

/** How far the sending of a prompt has got. It comes back with the prompt if the daemon dies. */
export interface Progress {
  /** Saved before the first paste: the terminal's count of inputs. The next driver then knows whose draft it finds. */
  inputsBefore?: number;
  /** Saved before the step that cannot be taken back, so that the next driver does not send the prompt again. */
  typed?: unknown;
}

/** Replaces what was saved before. */
export type SaveProgress = (progress: Progress) => Promise<void>;

export interface OutgoingPrompt extends Progress {
  id: string;
  text: string;
  imagePaths: string[];
  /** For the agent to read along with the text. A driver that will report `PromptReceived` gets it there too. */
  note?: string;
}

/** `obstacle` tells the user what holds the prompt up, and what to do about it. */
export type SendResult = { sent: true } | { sent: false; obstacle?: string };

/** An answer that fits its dialog: either an option, or the answers to every question. */
export interface Choice {
  option?: DialogOption;
  text?: string;
  answers?: Map<Question, string[]>;
}

export function staleDialog(whatHappened = "that dialog is no longer open"): Refusal {
  return new Refusal("conflict", `Cannot answer: ${whatHappened}`, "stale_dialog");
}

export type AgentEvent =
  | Identified
  | ActivityChanged
  | DialogChanged
  | PromptReceived
  | TurnStarted
  | TurnEnded
  | StatusReported
  | ModeChanged;

export interface ModeChanged {
  type: "ModeChanged";
  /** Null if the agent no longer shows it, and so may have left the last one. */
  permissionMode: string | null;
}

/** What the agent says of its model and its usage. It may repeat figures that it has had for a long time. */
export interface StatusReported {
  type: "StatusReported";
  at: number;
  model?: string;
  effort?: string;
  windows: Pick<UsageWindow, "window" | "usedPercent" | "resetsAt">[];
  /** A running total, which a resumed conversation may or may not begin at zero. */
  costUsd?: number;
  /** Its latest reply was paid for by API key, and not by a subscription. */
  isBilled: boolean;
}

export interface Identified {
  type: "Identified";
  conversationId: string;
  /** Left out while it is not known. */
  title?: string;
  /** Where it works now, if it says. An agent can move to another worktree. */
  cwd?: string;
  /** The conversation has a transcript, and can be resumed from that. */
  isRecorded: boolean;
}

export interface ActivityChanged {
  type: "ActivityChanged";
  /** It is `idle` only once the latest turn's ending has been reported. */
  activity: Activity;
  waitingFor: string | null;
  retrying?: Retrying;
}

export interface DialogChanged {
  type: "DialogChanged";
  dialog: Dialog | null;
}

/** The agent has a prompt, from whomever, and waits. It follows `TurnStarted`, and only an agent with hooks reports it. */
export interface PromptReceived {
  type: "PromptReceived";
  text: string;
  /** `note` is for the agent to read along with the prompt. */
  proceed(note?: string): void;
}

/** Also reported for a turn that was under way when the driver was attached. */
export interface TurnStarted {
  type: "TurnStarted";
  at: number;
  /** Left out if it is not known yet. */
  prompt?: string;
}

/** Comes with no `TurnStarted` for a turn that went unseen, and may repeat an outcome that was reported before. */
export interface TurnEnded {
  type: "TurnEnded";
  /** Null if it was interrupted, or had nothing to say. A `limit` with a `resetsAt` holds all of the agent's sessions. */
  outcome: Outcome | null;
  /** The `uuid` of the prompt's entry, if the turn was stopped so early that the agent forgot the prompt. */
  withdrawnPrompt?: string;
  /** The agent refused the prompt, and the outcome says why. */
  refusedPrompt?: boolean;
}

/** Finds an agent's processes that Arboretum did not start. */
export interface Discovery {
  readonly changed: Emitter;
  list(): ExternalProcess[];
  /** Looks now, where `list` may be a moment behind. */
  refresh(): void;
  /** Resolves once it has exited. */
  end(process: ExternalProcess): Promise<void>;
  /** What a process that is no longer listed has left behind. */
  inspectRemains(process: ExternalProcess, conversationId: string): Promise<Remains>;
}

/** Plain data, which is kept in the store. */
export interface ExternalProcess {
  /** The same for the whole of the process's life, to every daemon, and for no other process. */
  id: string;
  pid: number;
  parentPid: number;
  cwd: string;
  startedAt: number;
  /** False for a run by a script. */
  isInteractive: boolean;
}

export interface Remains {
  /** Its conversation can be resumed. */
  isResumable: boolean;
  /** It had no chance to clean up. */
  wasKilled: boolean;
  /** Its transcript stops in the middle of a turn. */
  endsMidTurn: boolean;
}
