// The servers that a worktree's scripts and sessions have started.

/** A process of a worktree that listens on loopback. */
export interface Server {
  /** The program's name, such as `node`. */
  name: string;
  /** Lowest first. */
  ports: number[];
  /** Resident memory, its child processes' included. */
  memoryBytes: number;
  startedBy: "run" | "setup" | "session";
}
