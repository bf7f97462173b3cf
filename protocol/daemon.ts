// The running daemon, as its clients see it.

/** The result of `GET /daemon`. */
export interface DaemonInfo {
  version: string;
  pid: number;
  /** Where a browser on the same machine finds it. */
  url: string;
  origins: string[];
  previewOrigin?: string;
  claudeBin: string;
  codexBin?: string;
  /** The PATH that sessions get. A service's can differ from the user's own. */
  path: string;
  /** Its machine's load average over a minute. An older release leaves these three out. */
  load?: number;
  cores?: number;
  freeMemoryBytes?: number;
}
