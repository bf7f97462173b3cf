// The preview listener's port. It uses node:http, since `fetch` would decompress bodies and cannot pass on an upgrade.

import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import type { Context, DaemonOptions } from "../../core/context.ts";
import { messageOf, Refusal } from "../../core/platform/refusal.ts";
import type { PreviewListener, Previews } from "../../core/previews/previews.ts";
import { PreviewProxy } from "./proxy.ts";

/** Cookies of every application on a shared host name add up. */
const MAX_HEADER_BYTES = 64 * 1024;

export async function openPreviewListener(previews: Previews, context: Context): Promise<PreviewListener> {
  // An upload may take as long as it needs.
  const server = createServer({ requestTimeout: 0, maxHeaderSize: MAX_HEADER_BYTES });
  await bind(server, context.options);
  const proxy = new PreviewProxy(previews, context);
  server.on("request", (req, res) => proxy.handleRequest(req, res));
  server.on("upgrade", (req, socket, head) => proxy.handleUpgrade(req, socket, head));
  server.on("error", context.log.failure("preview.listen"));
  return {
    port: (server.address() as AddressInfo).port,
    [Symbol.dispose](): void {
      proxy.dispose();
      server.close();
    },
  };
}

async function bind(server: Server, { host, port, previewPort, previewOrigin }: DaemonOptions): Promise<void> {
  const listen = async (port: number): Promise<unknown> => await once(server.listen(port, host), "listening");
  const wanted = previewPort ?? port + 1;
  try {
    await listen(wanted);
  } catch (error) {
    // Where nothing was set up for that port, any other does as well.
    if (previewPort === undefined && !previewOrigin) return void await listen(0);
    const reason = (error as NodeJS.ErrnoException).code === "EADDRINUSE"
      ? "the port is in use. Stop the program that has it, or choose another with --preview-port"
      : messageOf(error);
    throw new Refusal("unavailable", `Cannot serve previews on ${host}:${wanted}: ${reason}`);
  }
}
