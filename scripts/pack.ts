// `deno task pack`: the whole program in one file, which needs neither a cache nor a network.

import { DENO_FLAGS } from "../core/self.ts";
import { deno } from "../host/deno.ts";

export const PACKED = "dist/arboretum.js";

if (import.meta.main) {
  const bundle = await deno("bundle", "--minify", "main.ts");
  await Deno.mkdir("dist", { recursive: true });
  await replaceFile(PACKED, `#!/usr/bin/env -S deno run ${DENO_FLAGS.join(" ")}\n${bundle}`);
  console.log(`Wrote ${PACKED}, ${Math.round(bundle.length / 1000)} kB`);
}

/** Writes an executable by a rename, so that nothing ever runs half of it. */
export async function replaceFile(path: string, text: string): Promise<void> {
  await Deno.writeTextFile(`${path}.new`, text, { mode: 0o755 });
  await Deno.rename(`${path}.new`, path);
}
