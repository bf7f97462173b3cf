// The program that a shim runs: `cli/shim.ts`, bundled alone, from a copy in the data directory.
// So a shim holds none of the daemon in memory, and starts whatever has become of the files that the daemon ran from.

import { existsSync } from "node:fs";
import { join } from "node:path";
import source from "../../_build/shim.json" with { type: "json" };
import { writeFileAtomic } from "../platform/atomic_write.ts";
import { messageOf, Refusal } from "../platform/refusal.ts";
import { type Argv, EXECUTABLE, selfCommand } from "../self.ts";

/**
 * The first saves each shim about 6 MiB. The second stops a collection, half a minute after the start, that takes
 * 60 ms to free 2 MiB. A binary has them compiled in.
 */
export const SMALL_HEAP_FLAG = "--v8-flags=--max-semi-space-size=1,--no-memory-reducer-for-small-heaps";

/** Copies that this process made. Any other may be an earlier version's. */
const written = new Set<string>();

export async function shimCommand(dataDir: string): Promise<Argv> {
  if (Deno.build.standalone) return selfCommand(["shim"]);
  const script = join(dataDir, "shim.mjs");
  if (!written.has(script) || !existsSync(script)) await write(script);
  return [EXECUTABLE, "run", "-A", "--no-config", SMALL_HEAP_FLAG, script, "shim"];
}

async function write(script: string): Promise<void> {
  try {
    await writeFileAtomic(script, source);
    written.add(script);
  } catch (error) {
    throw new Refusal("unavailable", `Cannot start a session: ${messageOf(error)}`);
  }
}
