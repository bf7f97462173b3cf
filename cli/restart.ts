// Runs this command again, with the flags that a package cannot put in a deno.json.

import { selfCommand } from "../core/self.ts";
import { C, cString, cStrings } from "../core/terminal/shim/libc.ts";

/** The pid stays the same, so signals and supervisors still reach the program. */
export function restart(): never {
  const { execv } = Deno.dlopen(C.libcPath, { execv: { parameters: ["buffer", "buffer"], result: "i32" } }).symbols;
  const argv = selfCommand(Deno.args);
  execv(cString(argv[0]), cStrings(argv));
  throw new Error(`Cannot run "${argv[0]}" again`);
}
