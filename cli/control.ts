// Reaches the running daemon through its control socket.

import { CONTROL_SOCKET } from "../core/context.ts";
import { messageOf, Refusal } from "../core/platform/refusal.ts";
import type { Client } from "../protocol/client.ts";
import { Api } from "../protocol/rest.ts";

const URL = "http://localhost";

/** Deno's constructor, which the DOM's types do not know. */
type SocketWithClient = new (url: string, options: { client: Deno.HttpClient }) => WebSocket;

/** Deno takes the socket for a proxy, and would go around it to TCP port 80 if NO_PROXY covered localhost. */
function overSocket(): Deno.HttpClient {
  for (const name of ["NO_PROXY", "no_proxy"]) Deno.env.delete(name);
  return Deno.createHttpClient({ proxy: { transport: "unix", path: CONTROL_SOCKET } });
}

/** Changes into the data directory, where the socket has a name that is short enough. */
export async function connect(dataDir: string): Promise<Api> {
  try {
    Deno.chdir(dataDir);
    (await Deno.connect({ transport: "unix", path: CONTROL_SOCKET })).close();
  } catch (error) {
    const isAbsent = error instanceof Deno.errors.NotFound || error instanceof Deno.errors.ConnectionRefused;
    if (!isAbsent) throw new Refusal("unavailable", `Cannot reach the daemon on "${dataDir}": ${messageOf(error)}`);
    throw new Refusal("unavailable", `No daemon is running on "${dataDir}". Start one with \`arboretum\``);
  }
  const client = overSocket();
  return new Api({ url: URL, fetch: (url, init) => fetch(url, { ...init, client } as RequestInit) });
}

/** The WebSocket of the daemon that `connect` found, subscribed to its overview. */
export async function follow(): Promise<Client & Disposable> {
  const { Client } = await import("../protocol/client.ts");
  const options = { client: overSocket() };
  const client = new Client({
    url: URL,
    openSocket: (url) => new (WebSocket as unknown as SocketWithClient)(url, options),
  });
  client.subscribe();
  return Object.assign(client, { [Symbol.dispose]: () => client.close() });
}
