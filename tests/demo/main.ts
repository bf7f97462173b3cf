// `deno task demo`: Arboretum to try out, with no API key. Its flags go to the daemon.

import { startDemo } from "./demo.ts";

const stopped = Promise.withResolvers<void>();
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) Deno.addSignalListener(signal, stopped.resolve);

console.log("Starting the demo. The first time, this fetches Claude Code from npm.");
{
  await using demo = await startDemo(Deno.args);
  console.log(`\nToken: ${demo.daemon.token}\nListening on ${demo.daemon.url}\n`);
  console.log("Open that address and sign in with the token. Ctrl-C ends the demo and deletes all that it made.");
  await stopped.promise;
}
console.log("\nThe demo has cleaned up after itself.");
