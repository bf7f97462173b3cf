// `deno task pack`: the whole program in one file, which needs neither a cache nor a network.

import type { Buffer } from "node:buffer";
import { writeFileAtomic } from "../core/platform/atomic_write.ts";
import { DENO_FLAGS } from "../core/self.ts";
import { bundleDaemon } from "../host/daemon_script.ts";

export const PACKED = "dist/arboretum.js";

if (import.meta.main) {
  const bundle = escapeNonAscii(await bundleDaemon("main.ts"));
  await Deno.mkdir("dist", { recursive: true });
  await writeExecutable(PACKED, `#!/usr/bin/env -S deno run ${DENO_FLAGS.join(" ")}\n${bundle}`);
  console.log(`Wrote ${PACKED}, ${Math.round(bundle.length / 1000)} kB`);
}

/** In one step, so that nothing ever runs half of it. */
export async function writeExecutable(path: string, content: string | Buffer): Promise<void> {
  await writeFileAtomic(path, content, { mode: 0o755 });
}

/** The bundler leaves such characters in regular expressions, and one is enough to double the script's size in memory. */
function escapeNonAscii(script: string): string {
  return script.replace(/[\x80-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
