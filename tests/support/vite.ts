// The real Vite from npm, fetched the first time only.

import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { CACHE_DIR } from "../../cli/demo/fetch_claude.ts";
import { ask } from "../../cli/tools.ts";
import { shellWords } from "../../core/self.ts";

const VERSION = "8.4.6";

/** Returns the command that starts it. Deno runs it, so the machine's version of Node does not matter. */
export async function fetchVite(): Promise<string> {
  const home = join(CACHE_DIR, `vite-${VERSION}`);
  if (!existsSync(home)) {
    await Deno.mkdir(CACHE_DIR, { recursive: true });
    const prefix = await Deno.makeTempDir({ dir: CACHE_DIR });
    const flags = ["--prefix", prefix, "--ignore-scripts", "--no-audit", "--no-fund"];
    // A rename is atomic, so tests that fetch at the same time never see half of it.
    await ask("npm", ["install", ...flags, `vite@${VERSION}`], { patienceMs: 300_000 })
      .then(() => Deno.rename(prefix, home))
      .catch((error) => existsSync(home) || Promise.reject(error))
      .finally(() => rm(prefix, { recursive: true, force: true }));
  }
  return shellWords([Deno.execPath(), "run", "-A", join(home, "node_modules/vite/bin/vite.js")]);
}
