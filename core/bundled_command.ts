// How the daemon runs a shim or the indexer: bundled alone, from a copy in the data directory.
// So neither holds any of the daemon in memory, and both start whatever has become of the files that the daemon ran from.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { writeFileAtomic } from "./platform/atomic_write.ts";
import { type Argv, EXECUTABLE, selfCommand } from "./self.ts";

/**
 * The first saves each shim about 6 MiB. The second stops a collection, half a minute after the start, that takes
 * 60 ms to free 2 MiB. A binary has them compiled in.
 */
export const SMALL_HEAP_FLAG = "--v8-flags=--max-semi-space-size=1,--no-memory-reducer-for-small-heaps";

/** Copies that this process made. Any other may be an earlier version's. */
const written = new Set<string>();

/** `name` is also the subcommand by which a single binary runs the same program. Throws if the copy cannot be made. */
export async function bundledCommand(name: string, source: string, dataDir: string): Promise<Argv> {
  if (Deno.build.standalone) return selfCommand([name]);
  const script = join(dataDir, `${name}.mjs`);
  if (!written.has(script) || !existsSync(script)) await writeFileAtomic(script, source);
  written.add(script);
  return [EXECUTABLE, "run", "-A", "--no-config", SMALL_HEAP_FLAG, script, name];
}
