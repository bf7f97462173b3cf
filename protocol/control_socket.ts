// Calling a daemon through its control socket, or through a socket that ssh forwards there. Only for Deno.

/** No such host exists, so a request that missed the socket would reach nobody. */
export const SOCKET_URL = "http://arboretum.invalid";

/** Deno's constructor, which the DOM's types do not know. */
type SocketWithClient = new (url: string, options: { client: Deno.HttpClient }) => WebSocket;

export class ControlSocket implements Disposable {
  readonly #client: Deno.HttpClient;

  constructor(path: string) {
    this.#client = withoutNoProxy(() => Deno.createHttpClient({ proxy: { transport: "unix", path } }));
  }

  fetch(url: string, init: RequestInit): Promise<Response> {
    return fetch(url, { ...init, redirect: "manual", client: this.#client } as RequestInit);
  }

  openSocket(): WebSocket {
    const url = `${SOCKET_URL.replace("http", "ws")}/ws`;
    return withoutNoProxy(() => new (WebSocket as unknown as SocketWithClient)(url, { client: this.#client }));
  }

  [Symbol.dispose](): void {
    this.#client.close();
  }
}

/** Deno takes the socket for a proxy, and would go around it under `NO_PROXY=*`. */
function withoutNoProxy<T>(open: () => T): T {
  const saved = ["NO_PROXY", "no_proxy"].map((name) => [name, Deno.env.get(name)] as const);
  for (const [name] of saved) Deno.env.delete(name);
  try {
    return open();
  } finally {
    for (const [name, value] of saved) if (value !== undefined) Deno.env.set(name, value);
  }
}
