// Claude Code tells its status line the model, the cost and the usage windows. Ours saves that, and runs the user's own.

import * as v from "valibot";
import { fields } from "../../history/records.ts";
import { shellWords } from "../../self.ts";
import type { StatusReported } from "../adapter.ts";

const WINDOWS = ["five_hour", "seven_day"] as const;

function lenient<S extends v.GenericSchema>(schema: S): v.GenericSchema<unknown, v.InferOutput<S> | undefined> {
  return v.fallback(v.optional(schema), undefined);
}

const Amount = v.pipe(v.number(), v.finite(), v.minValue(0));
const Window = lenient(v.object({ used_percentage: Amount, resets_at: v.pipe(Amount, v.maxValue(2 ** 32)) }));
const Input = v.object({
  model: lenient(v.object({ id: v.string() })),
  effort: lenient(v.object({ level: v.string() })),
  cost: lenient(v.object({ total_cost_usd: Amount })),
  context_window: lenient(v.object({ current_usage: v.object({}) })),
  rate_limits: lenient(v.object({ five_hour: Window, seven_day: Window })),
});

/**
 * The `statusLine` setting that replaces `own`, which is the user's. It writes a file, so it needs no daemon and starts
 * no program but `cat`. The user's command comes last, in the same process, so it is ended as it would have been.
 */
export function statusLineSetting(file: string, own: unknown): Record<string, unknown> {
  const { command, ...options } = fields(own);
  const save = `input=$(cat); { printf '%s\\n' "$input" >${shellWords([file])}; } 2>/dev/null`;
  if (typeof command !== "string") return { type: "command", command: save };
  const run = `exec ${shellWords(["/bin/sh", "-c", command])} <<END\n$input\nEND`;
  return { ...options, type: "command", command: `${save}; ${run}` };
}

/** Throws for a file that is only partly written. */
export function parseStatus(json: string, at: number): StatusReported {
  const { model, effort, cost, context_window: hasReply, rate_limits: limits } = v.parse(Input, JSON.parse(json));
  const windows = WINDOWS.flatMap((window) => {
    const reading = limits?.[window];
    return reading ? { window, usedPercent: reading.used_percentage, resetsAt: reading.resets_at * 1000 } : [];
  });
  const facts = { model: model?.id, effort: effort?.level, costUsd: cost?.total_cost_usd };
  return { type: "StatusReported", at, ...facts, windows, isBilled: !!hasReply && !limits };
}
