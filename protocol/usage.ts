// How much of each agent's subscription is used, which limits hold work back, and what tasks have cost.

import type { Command } from "./sessions.ts";

export interface UsageWindow {
  agent: Command;
  /** `five_hour` or `seven_day`, or an agent's own name for another. */
  window: string;
  usedPercent: number;
  resetsAt: number;
  /** When the agent last had this from its service. */
  seenAt: number;
}

/** A subscription is used up. No prompt is sent to that agent until it resets. */
export interface UsageLimit {
  agent: Command;
  since: number;
  resetsAt: number;
}

export interface UsageSettings {
  /** A turn that a limit stopped goes on by itself after the reset. */
  autoContinue: boolean;
}

export interface Usage extends UsageSettings {
  /** The windows that have yet to reset. */
  items: UsageWindow[];
  limits: UsageLimit[];
  /** By a worktree's id, in US dollars, as the agents estimate it. Only what was paid for by API key counts. */
  costs: Record<string, number>;
}

export const NO_USAGE: Usage = { items: [], limits: [], costs: {}, autoContinue: true };

/** Such as "3:40 PM", with the day if that is not today, in the time zone of whoever calls it. */
export function resetTime(resetsAt: number, options: Intl.DateTimeFormatOptions = {}): string {
  const date = new Date(resetsAt);
  const now = new Date();
  // A week from today, the day's name would read as today.
  const day: Intl.DateTimeFormatOptions = date.toDateString() === now.toDateString()
    ? {}
    : date.getDay() === now.getDay()
    ? { month: "short", day: "numeric" }
    : { weekday: "short" };
  return date.toLocaleString("en", { ...day, hour: "numeric", minute: "2-digit", ...options });
}

/** For words that are read on another device, which may be in another time zone. */
export function describeReset(resetsAt: number): string {
  return `Prompts wait until it resets at ${resetTime(resetsAt, { timeZoneName: "short" })}.`;
}
