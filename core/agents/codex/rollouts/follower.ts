// Follows the rollout of a running Codex as it grows, for its latest turn, its pending tool calls and its usage.

import type { Outcome } from "../../../../protocol/sessions.ts";
import { count, type Fields, fields, parseRecord, text } from "../../../history/records.ts";
import { Transcript } from "../../../history/transcript.ts";
import { fileAt } from "../../../history/transcript_file.ts";
import type { StatusReported } from "../../adapter.ts";
import { errorIn, promptIn, readRecord, type RolloutRecord } from "./records.ts";

const KINDS = [
  ...["task_started", "task_complete", "turn_aborted", "turn_context", "token_count", "item_completed"],
  ...["function_call", "custom_tool_call", "function_call_output", "custom_tool_call_output"],
];
/** A command or a patch is shown whole up to this length. */
const CALL_CHARS = 1_000_000;
const MAX_EPOCH_SECONDS = 2 ** 32;
const WINDOW_NAMES: Record<number, string> = { 300: "five_hour", 10_080: "seven_day" };

/** With neither field, it is a script or some other tool. */
export interface PendingCall {
  command?: string;
  patch?: string;
}

export interface Turn {
  at: number;
  prompt?: string;
  /** Set once it has ended. Null if it was interrupted, or had nothing to say. */
  outcome?: Outcome | null;
}

export class RolloutFollower {
  /** Grows with each tool call and each result. */
  steps = 0;
  status: StatusReported | undefined;
  #turns: Turn[] = [];
  readonly #pending = new Map<string, PendingCall>();
  #offset: number | undefined;

  constructor(readonly path: string, readonly conversationId: string) {}

  get pending(): PendingCall[] {
    return [...this.#pending.values()];
  }

  /** Those that the calls of `catchUp` have read since the last call of this, and the latest in any case. */
  takeTurns(): Turn[] {
    const turns = this.#turns;
    this.#turns = turns.slice(-1);
    return turns;
  }

  /** The first call reads from the start of the latest turn. */
  async catchUp(): Promise<void> {
    if (this.#offset !== undefined && fileAt(this.path)?.size === this.#offset) return;
    using transcript = await Transcript.open(this.path);
    if (this.#offset === undefined || this.#offset > transcript.size) {
      this.#offset = await startOfLatestTurn(transcript);
    }
    for await (const line of transcript.linesFrom(this.#offset)) {
      const record = await readRecord(transcript, line, KINDS, CALL_CHARS);
      if (record) this.#apply(record);
      this.#offset = line.end;
    }
  }

  #apply(record: RolloutRecord): void {
    const { kind, at, payload } = record;
    const turn = this.#turns.at(-1);
    const status: StatusReported = { type: "StatusReported", windows: [], isBilled: false, ...this.status, at };
    if (kind === "task_started") {
      this.#turns.push({ at });
      this.#pending.clear();
    } else if (kind === "task_complete" || kind === "turn_aborted") {
      if (turn) turn.outcome = outcomeOf(record, status);
      this.#pending.clear();
    } else if (kind === "turn_context") {
      this.status = { ...status, model: text(payload.model) || undefined, effort: text(payload.effort) || undefined };
    } else if (kind === "token_count") {
      this.status = { ...status, windows: windowsIn(fields(payload.rate_limits)) };
    } else {
      if (turn) turn.prompt ??= promptIn(record);
      if (kind.endsWith("_call")) this.#pending.set(text(payload.call_id), pendingCall(payload));
      else if (kind.endsWith("_output")) this.#pending.delete(text(payload.call_id));
      this.steps++;
    }
  }
}

async function startOfLatestTurn(transcript: Transcript): Promise<number> {
  for await (const line of transcript.linesBefore(transcript.size)) {
    if (await readRecord(transcript, line, ["task_started"])) return line.start;
  }
  return 0;
}

function pendingCall({ name, input, arguments: json }: Fields): PendingCall {
  const whole = (value: unknown): string | undefined => text(value).length < CALL_CHARS ? text(value) : undefined;
  if (name === "apply_patch") return { patch: whole(input) };
  return name === "exec_command" ? { command: whole(parseRecord(text(json))?.cmd) } : {};
}

function outcomeOf(record: RolloutRecord, { windows }: StatusReported): Outcome | null {
  const { at, payload } = record;
  const [error, reply] = [errorIn(record), text(payload.last_agent_message)];
  if (fields(payload.error).codex_error_info === "usage_limit_exceeded") {
    const resets = windows.filter(({ usedPercent }) => usedPercent >= 100).map(({ resetsAt }) => resetsAt);
    return { kind: "limit", message: error, at, resetsAt: Math.max(0, ...resets) || null };
  }
  return error ? { kind: "error", message: error, at } : reply ? { kind: "finished", message: reply, at } : null;
}

/** A limit with another id is one model's own, and not the subscription's. */
function windowsIn({ limit_id, primary, secondary }: Fields): StatusReported["windows"] {
  if (limit_id && limit_id !== "codex") return [];
  const hasReset = ({ resets_at }: Fields): boolean => count(resets_at) > 0 && count(resets_at) < MAX_EPOCH_SECONDS;
  return [primary, secondary].map(fields).filter(hasReset).map((it) => ({
    window: WINDOW_NAMES[count(it.window_minutes)] ?? `${count(it.window_minutes)} min`,
    usedPercent: typeof it.used_percent === "number" ? Math.max(0, it.used_percent) : 0,
    resetsAt: count(it.resets_at) * 1000,
  }));
}
