// A request with exactly the headers that a test gives, `Host` included, which `fetch` does not allow.

import { request } from "node:http";
import { text } from "node:stream/consumers";

interface RawRequest {
  method?: string;
  headers?: Record<string, string>;
  body?: string;
}

export function rawRequest(url: string, { method = "GET", headers, body }: RawRequest = {}) {
  return new Promise<{ status: number; headers: Record<string, string | string[] | undefined>; body: string }>(
    (resolve, reject) => {
      request(url, { method, headers, agent: false })
        .on(
          "response",
          async (got) => resolve({ status: got.statusCode!, headers: got.headers, body: await text(got) }),
        )
        .on("upgrade", (got, socket) => (socket.destroy(), resolve({ status: 101, headers: got.headers, body: "" })))
        .on("error", reject)
        .end(body);
    },
  );
}

export const UPGRADE = {
  connection: "Upgrade",
  upgrade: "websocket",
  "sec-websocket-version": "13",
  "sec-websocket-key": "AAAAAAAAAAAAAAAAAAAAAA==",
};
