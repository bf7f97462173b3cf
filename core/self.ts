// How this program starts another copy of itself: as a checkout, a JSR package, a packed file or a binary.

import { existsSync, realpathSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { fileURLToPath } from "node:url";

export type Argv = [executable: string, ...args: string[]];

/** Deno, or the single binary. Read now, since Linux reports the path of a replaced executable as deleted. */
export const EXECUTABLE: string = lastingPath(Deno.execPath(), Deno.build.standalone ? "arboretum" : "deno");

/** For running with no `deno.json`. Without the last, Deno reads the whole daemon for every subcommand. */
export const DENO_FLAGS: string[] = [
  "-A",
  "--no-config",
  "--unstable-kv",
  "--unstable-no-legacy-abort",
  "--unstable-lazy-dynamic-imports",
];

/** The argv that runs Arboretum with `args`, from any directory. */
export function selfCommand(args: string[]): Argv {
  if (Deno.build.standalone) return [EXECUTABLE, ...args];
  const here = new URL(import.meta.url);
  const main = new URL("../main.ts", here);
  // This URL names a version, which `Deno.mainModule` does not.
  if (here.protocol !== "file:") return [EXECUTABLE, "run", ...DENO_FLAGS, main.href, ...args];
  // Deno finds a checkout's deno.json from its entry point.
  if (/\/(core\/self\.ts|_build\/server\.js)$/.test(here.pathname)) {
    return [EXECUTABLE, "run", "-A", fileURLToPath(main), ...args];
  }
  return [EXECUTABLE, "run", ...DENO_FLAGS, fileURLToPath(here), ...args];
}

/** `argv` as one line of a shell script. */
export function shellWords(argv: string[]): string {
  return argv.map((word) => `'${word.replaceAll("'", `'\\''`)}'`).join(" ");
}

/**
 * Prefers a link on PATH: a package manager keeps that through an upgrade, and deletes what it pointed to.
 * Every command runs this, and loading `which` would add 15 ms to each.
 */
function lastingPath(executable: string, name: string): string {
  const links = (Deno.env.get("PATH") ?? "").split(delimiter).filter(isAbsolute).map((folder) => join(folder, name));
  return links.find((link) => existsSync(link) && realpathSync(link) === executable) ?? executable;
}
