// Other machines, each with a daemon of its own, that this one reaches over ssh.

export type MachineState = "connecting" | "online" | "offline";

/** The body of `POST /machines`. */
export interface NewMachine {
  name: string;
  /** Whatever `ssh` takes, such as `box` or `me@box.example.com`. */
  destination: string;
  /** That of the daemon there, if it is not the usual one. */
  dataDir?: string;
}

export interface Machine extends NewMachine {
  state: MachineState;
  /** Why it is offline, and what to do about that. */
  problem: string | null;
  /** When it came to be in that state. */
  since: number;
  /** These two are known once it has been online. */
  home?: string;
  /** As `Overview.run`. A daemon without one does not take `Idempotency-Key`, so no request to it is repeated. */
  run?: string;
}

/** A row of another machine names that machine. */
export interface OnMachine {
  machine?: string;
}

/** It is a segment of a path, and stands before a repository's name on a phone. */
export const MACHINE_NAME: RegExp = /^[A-Za-z\d][\w.-]{0,39}$/;
export const MAX_MACHINES: number = 32;

/** Goes between `/api/v1` and the path of one of that machine's routes. */
export function machinePrefix(name: string | null | undefined): string {
  return name ? `/machines/${name}` : "";
}

/** `ssh://me@box.example.com:2222` is called `box`. An address keeps all of its digits. */
export function nameFromDestination(destination: string): string {
  const host = destination.trim().replace(/^ssh:\/\/(.*?)(:\d+)?\/?$/, "$1").replace(/^.*@/, "");
  return (/^[\d.]+$/.test(host) ? host : host.split(".")[0]!).replace(/[^\w.-]+/g, "-").replace(/^[^A-Za-z\d]+/, "");
}
