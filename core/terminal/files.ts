// What sessions keep in the data directory: a socket while one runs, and its last screen afterwards.

import { Buffer } from "node:buffer";
import { mkdir, readdir, rm } from "node:fs/promises";
import { basename, join, relative } from "node:path";
import type { LastScreen } from "./shim/protocol.ts";

/** Each has its own folder in the data directory, and its own table in the store. */
export type TerminalGroup = "sessions" | "scripts";

/** macOS allows 104 bytes and Linux 108, each with the terminator. */
const MAX_SOCKET_PATH_BYTES = 103;

export class SessionFiles {
  /** The socket's path from the data directory, where its shim runs. */
  readonly socketName: string;
  readonly #socket: string;
  readonly #lastScreen: string;

  constructor(dataDir: string, id: string, group: TerminalGroup = "sessions") {
    this.socketName = join(group, `${id}.sock`);
    this.#socket = join(dataDir, this.socketName);
    this.#lastScreen = join(dataDir, group, `${id}.screen.json`);
  }

  /** Makes the folder if need be, and returns the ids of the sessions that have a socket in it. */
  static async scan(dataDir: string, group: TerminalGroup): Promise<string[]> {
    await mkdir(join(dataDir, group), { recursive: true, mode: 0o700 });
    const names = await readdir(join(dataDir, group));
    return names.filter((name) => name.endsWith(".sock")).map((name) => basename(name, ".sock"));
  }

  connect(): Promise<Deno.Conn> {
    const fits = Buffer.byteLength(this.#socket) <= MAX_SOCKET_PATH_BYTES;
    return Deno.connect({ transport: "unix", path: fits ? this.#socket : relative(Deno.cwd(), this.#socket) });
  }

  saveLastScreen({ screen, snapshot }: LastScreen): Promise<void> {
    return Deno.writeTextFile(this.#lastScreen, JSON.stringify({ screen, snapshot }), { mode: 0o600 });
  }

  /** Undefined for a session that was cut short. */
  lastScreen(): Promise<LastScreen | undefined> {
    return Deno.readTextFile(this.#lastScreen).then((json) => JSON.parse(json) as LastScreen).catch(() => undefined);
  }

  removeSocket(): Promise<void> {
    return rm(this.#socket, { force: true });
  }

  removeLastScreen(): Promise<void> {
    return rm(this.#lastScreen, { force: true });
  }
}

/** Whether a connection's failure proves that the shim is dead. Silence, or a broken connection, does not. */
export function isShimGone(error: unknown): boolean {
  return error instanceof Deno.errors.ConnectionRefused || error instanceof Deno.errors.NotFound;
}
