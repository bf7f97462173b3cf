// Reaches the running daemon through its control socket.

import { CONTROL_SOCKET } from "../core/context.ts";
import { Refusal } from "../core/refusal.ts";
import { Api } from "../protocol/rest.ts";

/** Changes into the data directory, where the socket has a name that is short enough. */
export async function connect(dataDir: string): Promise<Api> {
  try {
    Deno.chdir(dataDir);
    (await Deno.connect({ transport: "unix", path: CONTROL_SOCKET })).close();
  } catch {
    throw new Refusal("unavailable", `No daemon is running on "${dataDir}". Start one with \`arboretum\``);
  }
  const client = Deno.createHttpClient({ proxy: { transport: "unix", path: CONTROL_SOCKET } });
  return new Api({ url: "http://localhost", fetch: (url, init) => fetch(url, { ...init, client } as RequestInit) });
}
