// Reaches the running daemon through its control socket.

import { CONTROL_SOCKET } from "../core/context.ts";
import { messageOf, Refusal } from "../core/platform/refusal.ts";
import type { Client } from "../protocol/client.ts";
import { ControlSocket, SOCKET_URL } from "../protocol/control_socket.ts";
import { Api } from "../protocol/rest.ts";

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
  const socket = new ControlSocket(CONTROL_SOCKET);
  return new Api({ url: SOCKET_URL, fetch: (url, init) => socket.fetch(url, init) });
}

/** The WebSocket of the daemon that `connect` found, subscribed to its overview. */
export async function follow(): Promise<Client & Disposable> {
  const { Client } = await import("../protocol/client.ts");
  const socket = new ControlSocket(CONTROL_SOCKET);
  const client = new Client({ url: SOCKET_URL, openSocket: () => socket.openSocket() });
  client.subscribe({ allMachines: true });
  return Object.assign(client, { [Symbol.dispose]: () => client.close() });
}
