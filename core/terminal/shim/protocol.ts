// What a daemon and a shim say to each other. Shims outlive upgrades, so this only ever grows.

import type { Size, ViewerMode } from "../../../protocol/terminal.ts";

/** Raised with each addition, so that a daemon can tell what an older shim understands. */
export const SHIM_VERSION = 2;

export interface Launch extends Size {
  /** The absolute path of the executable. */
  file: string;
  argv: string[];
  cwd: string;
  env: Record<string, string>;
}

export interface ShimConfig extends Launch {
  /** Where to listen, from the shim's working directory. */
  socket: string;
  /** Handed back unread, so that a daemon with no record of the session can adopt it. */
  meta: unknown;
}

export type Startup = { pid: number } | { error: string };

export interface Screen extends Size {
  /** Grows with any output, input or resize. */
  revision: number;
  /** Grows with input alone. */
  inputs: number;
  lines: string[];
  /** `lines` with dim cells blanked: a placeholder is dim, and a draft is not. */
  undimmed: string[];
  cursor: { row: number; col: number };
  title: string;
  /** The last OSC 7501 payload that has no `id=`. */
  report: string | null;
}

export interface ExitStatus {
  code: number | null;
  /** The number of the signal that killed the program. */
  signal: number | null;
}

export interface LastScreen {
  screen: Screen;
  /** What a viewer writes to its terminal to show it. */
  snapshot: string;
}

export interface Exit extends ExitStatus, LastScreen {
  at: number;
}

export interface Status extends Size {
  version: number;
  shimPid: number;
  pid: number;
  meta: unknown;
  exit: Exit | null;
}

export interface Write {
  text: string;
  /** Write only if this is still the screen's revision. */
  revision?: number;
  /** Epoch milliseconds after which the daemon has given up, and told its caller that nothing was written. */
  deadline: number;
}

export type Request =
  | { type: "ping" }
  | { type: "screen" }
  | ({ type: "write" } & Write)
  | { type: "end" }
  /** Since version 2. */
  | { type: "snapshot" };

export interface Results {
  ping: null;
  screen: Screen;
  write: boolean;
  end: null;
  snapshot: string;
}

/** A connection opens with `control` or `view`. Either side ignores a type that it does not know. */
export type ToShim =
  | { type: "control" }
  | (Request & { id: number })
  /** The daemon has saved the exit, so the shim can go. */
  | { type: "release" }
  | ({ type: "view"; mode: ViewerMode } & Size)
  | { type: "ack"; bytes: number }
  | ({ type: "resize" } & Size)
  | { type: "fit" };

export type FromShim =
  /** Sent to a control connection when it opens, at each resize, and at the exit. */
  | ({ type: "status" } & Status)
  | { type: "reply"; id: number; result: Results[keyof Results] }
  /** Sent once after each `screen` request, when that screen is out of date. */
  | { type: "changed" }
  | ({ type: "resized" } & Size)
  /** A viewer's input was dropped, because the program has not read what came before. */
  | { type: "input_full" };
