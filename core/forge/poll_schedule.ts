// How long to wait before asking GitHub again.

/** With eight pull requests, the quickest pace uses about half of a user's hourly GraphQL points, and only briefly. */
const LOOKING = { minMs: 10_000, maxMs: 30_000 };
const AWAY = { minMs: 30_000, maxMs: 300_000 };
/** Checks and reviews tend to follow a change soon, so the wait is this share of the time since the last one. */
const SHARE_OF_QUIET = 0.25;

export interface PollState {
  isLooking: boolean;
  /** The time since a pull request last changed, or was pushed to. */
  quietMs: number;
  /** How many polls in a row have failed. */
  failures: number;
}

export function pollDelay({ isLooking, quietMs, failures }: PollState): number {
  const { minMs, maxMs } = isLooking ? LOOKING : AWAY;
  const usual = Math.min(Math.max(quietMs * SHARE_OF_QUIET, minMs), maxMs);
  return Math.min(usual * 2 ** failures, AWAY.maxMs);
}
