// How this program starts another copy of itself.

import { fileURLToPath } from "node:url";

/** The argv that runs Arboretum with `args`, from any directory. */
export function selfCommand(args: string[], v8Flags: string[] = []): [string, ...string[]] {
  const file = (path: string): string => fileURLToPath(new URL(path, import.meta.url));
  const flags = v8Flags.length > 0 ? [`--v8-flags=${v8Flags.join(",")}`] : [];
  return [Deno.execPath(), "run", "-A", "--config", file("../deno.json"), ...flags, file("../main.ts"), ...args];
}
