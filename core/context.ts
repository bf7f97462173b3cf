// What every part of the daemon is given.

import type { Log } from "./platform/log.ts";
import type { Presence } from "./presence.ts";
import type { Store } from "./platform/store/store.ts";
import type { Topics } from "./topics.ts";

export interface DaemonOptions {
  host: string;
  port: number;
  /** The origins of TLS proxies in front of the daemon. */
  origins: string[];
  /** By default the one after `port`, or any that is free. */
  previewPort?: number;
  /** The origin of a TLS proxy in front of the preview port. */
  previewOrigin?: string;
  /** Push services beyond the known ones. */
  pushOrigins: string[];
  /** Absolute. It is also the daemon's working directory, so a socket in it has a short relative name. */
  dataDir: string;
  /** A name on PATH, or an absolute path. */
  claudeBin: string;
  /** The same for Codex. By default `codex`. */
  codexBin?: string;
  /** Other agents by id, each with the words of its command. */
  agents?: Record<string, string[]>;
  /** Where Claude Code keeps `sessions/`, `projects/` and `settings.json`. */
  claudeDir: string;
  home: string;
  /** The whole environment of sessions, hooks and git. */
  env: Record<string, string>;
}

export interface Context {
  options: DaemonOptions;
  store: Store;
  log: Log;
  topics: Topics;
  presence: Presence;
}

/** The control socket's name in the data directory. Running sessions' hooks depend on it. */
export const CONTROL_SOCKET = "control.sock";
