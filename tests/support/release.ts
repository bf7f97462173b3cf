// The last release, built from this repository's history.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { CACHE_DIR } from "../../cli/demo/fetch_claude.ts";
import { PROGRAM } from "./daemon.ts";
import { CHECKOUT, tool } from "./packages.ts";

export const RELEASE = "92852d6";

/** False in a shallow clone or an unpacked archive. */
export const HAS_RELEASE = await tool(["git", "cat-file", "-e", `${RELEASE}^{commit}`], { cwd: CHECKOUT })
  .then(() => true, () => false);

/** The argv that runs it. It is built the first time. */
export async function releasedProgram(): Promise<string[]> {
  const checkout = join(CACHE_DIR, `release-${RELEASE}`);
  if (!existsSync(checkout)) {
    await Deno.mkdir(CACHE_DIR, { recursive: true });
    const cwd = await Deno.makeTempDir({ dir: CACHE_DIR });
    await tool(["git", "archive", `--output=${cwd}/source.tar`, RELEASE], { cwd: CHECKOUT });
    await tool(["tar", "-xf", "source.tar"], { cwd });
    await Deno.rename(cwd, checkout);
  }
  // With the network, which the daemon under test will not have.
  await tool([Deno.execPath(), "run", "-A", "host/build.ts", "--if-stale"], { cwd: checkout });
  await tool([Deno.execPath(), "cache", "main.ts", "cli/server.ts"], { cwd: checkout });
  return PROGRAM.with(-1, join(checkout, "main.ts"));
}
