// The daemon's log, as it is on disk.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** Oldest first, from both of its files. */
export function readLog(dataDir: string) {
  const files = ["daemon.log.1", "daemon.log"].map((name) => join(dataDir, name)).filter(existsSync);
  return files.flatMap((file) => readFileSync(file, "utf8").split("\n").filter(Boolean).map((it) => JSON.parse(it)));
}
