// The rules of flow control, as functions of how far each viewer has got.

import { HIGH_WATERMARK, LAGGING_BYTES, LOW_WATERMARK, STALL_MS, WINDOW_BYTES } from "../../../protocol/flow.ts";

/** A snapshot stops the shim for tens of milliseconds, which a viewer that keeps falling behind must not do often. */
const RESYNC_INTERVAL_MS = 500;

export interface Progress {
  /** The offset in the program's output of the next byte to send. Null while the viewer needs a snapshot instead. */
  offset: number | null;
  /** Payload bytes since it attached, snapshots included. */
  sent: number;
  acked: number;
  /** When it last acknowledged something, or was sent something while it owed nothing. */
  activeAt: number;
  resyncedAt: number;
}

export type Step =
  | { do: "send"; from: number; to: number }
  | { do: "resync" }
  /** It has fallen too far behind to be sent what it missed. */
  | { do: "skip" }
  /** For an acknowledgement, more output, or the time `until`. */
  | { do: "wait"; until: number };

export function newProgress(): Progress {
  return { offset: null, sent: 0, acked: 0, activeAt: 0, resyncedAt: -Infinity };
}

/** What a viewer is due, when the program's output has reached `end`. */
export function nextStep({ offset, sent, acked, resyncedAt }: Progress, end: number, now: number): Step {
  const owed = sent - acked;
  if (offset === null) {
    if (owed > LOW_WATERMARK) return { do: "wait", until: Infinity };
    const due = resyncedAt + RESYNC_INTERVAL_MS;
    return now < due ? { do: "wait", until: due } : { do: "resync" };
  }
  if (end - offset > LAGGING_BYTES) return { do: "skip" };
  const to = Math.min(end, offset + WINDOW_BYTES - owed);
  return to > offset ? { do: "send", from: offset, to } : { do: "wait", until: Infinity };
}

/** The bytes between the program and what the viewer's terminal shows. */
export function backlog({ offset, sent, acked }: Progress, end: number): number {
  return sent - acked + end - (offset ?? end);
}

/**
 * Until when the program must wait for its interactive viewers, unless one of them acknowledges first.
 * Null lets it run: the quickest viewer sets the pace, and a stalled one has no say.
 *
 * There is no lower mark to resume at. An ACK that released no output would get no TCP acknowledgement for 40 ms,
 * and a client that uses Nagle's algorithm, as Deno's does, holds its next ACKs back for that long.
 */
export function pausedUntil(interactive: Progress[], end: number, now: number): number | null {
  const awake = interactive.filter(({ sent, acked, activeAt }) => sent === acked || now < activeAt + STALL_MS);
  if (awake.length === 0 || awake.some((viewer) => backlog(viewer, end) <= HIGH_WATERMARK)) return null;
  return Math.max(...awake.map(({ activeAt }) => activeAt)) + STALL_MS;
}
