// Passes one request or upgrade on to the application. Bodies stream in both directions, at the slower side's pace.

import { type IncomingHttpHeaders, type IncomingMessage, request, type ServerResponse, STATUS_CODES } from "node:http";
import type { Duplex } from "node:stream";
import { pipeline } from "node:stream/promises";
import type { Grant } from "../../core/previews/grants.ts";
import type { Upstream } from "../../core/previews/previews.ts";
import { toApplication, toBrowser } from "./headers.ts";

/** Resolves with false if the application closed the connection, or refused it, without an answer. */
export function forwardRequest(
  req: IncomingMessage,
  res: ServerResponse,
  grant: Grant,
  { address, port, socketPath }: Upstream,
): Promise<boolean> {
  // Told to close, a server that refuses an upload early would reset the connection, and its answer would be lost.
  const headers = { ...toApplication(req.headers, grant, port), connection: "keep-alive" };
  // A connection of its own, so that it goes to the socket that has just been checked.
  const sent = request({ host: address, port, socketPath, method: req.method, path: req.url, headers, agent: false });
  return new Promise((resolve) => {
    sent.on("error", () => resolve(false));
    sent.on("response", (answer) => {
      try {
        res.writeHead(answer.statusCode!, toBrowser(answer.headers, grant, port)).flushHeaders();
        resolve(pipeline(answer, res).then(() => true, () => true));
      } catch {
        // Its status or one of its headers is not valid HTTP.
        resolve(false);
      }
    });
    res.on("close", () => {
      sent.destroy();
      // The rest of an upload is dropped, so that the browser gets to read the answer.
      req.unpipe(sent).resume();
    });
    req.pipe(sent);
  });
}

/** Resolves when either side has closed. `head` is what the browser sent after its headers. */
export function forwardUpgrade(
  req: IncomingMessage,
  { socket, head }: { socket: Duplex; head: Uint8Array },
  grant: Grant,
  { address, port, socketPath }: Upstream,
): Promise<void> {
  const upgrade = { connection: "Upgrade", upgrade: req.headers.upgrade };
  const headers = { ...toApplication(req.headers, grant, port), ...upgrade };
  const sent = request({ host: address, port, socketPath, method: req.method, path: req.url, headers, agent: false });
  return new Promise<unknown>((resolve) => {
    sent.on("error", resolve);
    socket.on("close", resolve);
    sent.on("response", (answer) => {
      socket.write(
        responseHead(answer.statusCode!, { ...toBrowser(answer.headers, grant, port), connection: "close" }),
      );
      resolve(pipeline(answer, socket).catch(() => {}));
    });
    sent.on("upgrade", (answer, application, applicationHead) => {
      socket.write(responseHead(101, { ...toBrowser(answer.headers, grant, port), ...upgrade }));
      socket.write(applicationHead);
      application.write(head);
      resolve(Promise.allSettled([pipeline(application, socket), pipeline(socket, application)]));
    });
    sent.end();
  }).then(() => void [sent.destroy(), socket.destroy()]);
}

export function responseHead(status: number, headers: IncomingHttpHeaders): string {
  const lines = Object.entries(headers).flatMap(([name, value = []]) => [value].flat().map((it) => `${name}: ${it}`));
  return [`HTTP/1.1 ${status} ${STATUS_CODES[status] ?? ""}`, ...lines, "", ""].join("\r\n");
}
