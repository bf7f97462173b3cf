// Deno KV is behind a flag, and a package or a packed file has no deno.json to set it in.

import { selfCommand } from "../core/self.ts";

/** If KV is missing, starts this command again with it. The pid stays, so signals and supervisors still reach it. */
export async function restartWithKv(): Promise<void> {
  if ("openKv" in Deno) return;
  const { C, cString, cStrings } = await import("../core/shim/libc.ts");
  const { execv } = Deno.dlopen(C.library, { execv: { parameters: ["buffer", "buffer"], result: "i32" } }).symbols;
  const argv = selfCommand(Deno.args);
  execv(cString(argv[0]), cStrings(argv));
  throw new Error(`Cannot run "${argv[0]}" again with Deno KV. Pass --unstable-kv to deno`);
}
