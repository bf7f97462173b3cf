// `arboretum shim`: holds one session for the daemon, which is its only caller.

import { messageOf } from "../core/platform/refusal.ts";
import type { ShimConfig, Startup } from "../core/terminal/shim/protocol.ts";
import { Shim } from "../core/terminal/shim/shim.ts";

/** Reads a `ShimConfig` from standard input, and answers with one `Startup` line. */
export async function runShim(): Promise<void> {
  let shim: Shim | undefined;
  try {
    shim = new Shim(await new Response(Deno.stdin.readable).json() as ShimConfig);
    report({ pid: shim.pid });
  } catch (error) {
    // Also reached when the daemon died before it heard of this session, which nobody would then look for.
    shim?.abandon();
    report({ error: messageOf(error) });
    Deno.exit(1);
  }
  // Dying would close the PTY and end the session, which is worse than whatever went wrong.
  for (const type of ["error", "unhandledrejection"]) addEventListener(type, (event) => event.preventDefault());
  await shim.serve();
  Deno.exit(0);
}

function report(startup: Startup): void {
  Deno.stdout.writeSync(new TextEncoder().encode(JSON.stringify(startup) + "\n"));
}
