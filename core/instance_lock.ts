// One daemon to a data directory, and where to find it.

import { join } from "node:path";
import type { DaemonInfo } from "../protocol/daemon.ts";
import type { DaemonOptions } from "./context.ts";
import { messageOf, Refusal } from "./platform/refusal.ts";
import { VERSION } from "./version.ts";

const LOCK_FILE = "daemon.lock";

export interface Instance extends Disposable {
  /** Leaves the address for a second daemon to report. */
  announce(url: string): void;
}

/** Makes the directory private and takes its lock, which the system gives back however this process ends. */
export function claimDataDir(dataDir: string): Instance {
  const path = join(dataDir, LOCK_FILE);
  let file: Deno.FsFile;
  try {
    Deno.mkdirSync(dataDir, { recursive: true });
    Deno.chmodSync(dataDir, 0o700);
    file = Deno.openSync(path, { create: true, write: true });
  } catch (error) {
    throw new Refusal("unavailable", `Cannot use the data directory "${dataDir}": ${messageOf(error)}`);
  }
  if (!file.tryLockSync(true)) {
    file.close();
    const where = Deno.readTextFileSync(path).trim() || "and still starting";
    throw new Refusal("conflict", `Arboretum is already running on "${dataDir}", ${where}`);
  }
  file.truncateSync();
  return {
    announce(url): void {
      try {
        file.writeSync(new TextEncoder().encode(`at ${url} (pid ${Deno.pid})\n`));
      } catch {
        // A courtesy is no reason to stay down on a full disk.
      }
    },
    [Symbol.dispose]: () => file.close(),
  };
}

export function httpUrl(host: string, port: number): string {
  return `http://${host.includes(":") ? `[${host}]` : host}:${port}`;
}

export function describeDaemon(
  { host, port, origins, previewOrigin, claudeBin, codexBin, env }: DaemonOptions,
): DaemonInfo {
  const url = httpUrl(["0.0.0.0", "::"].includes(host) ? "localhost" : host, port);
  return { version: VERSION, pid: Deno.pid, url, origins, previewOrigin, claudeBin, codexBin, path: env.PATH ?? "" };
}
