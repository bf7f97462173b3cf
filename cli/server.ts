// The daemon's process: it takes the data directory, listens on its port and control socket, and stops on a signal.

import { rmSync } from "node:fs";
import { manifest } from "../_build/manifest.ts";
import { NOBODY } from "../core/auth/devices.ts";
import { CONTROL_SOCKET, type DaemonOptions } from "../core/context.ts";
import { type Daemon, startDaemon } from "../core/daemon.ts";
import { claimDataDir, httpUrl } from "../core/instance_lock.ts";
import { messageOf, Refusal } from "../core/platform/refusal.ts";
import type { OpenPreviewListener } from "../core/previews/previews.ts";
import { createApp } from "../host/app.ts";
import { exitOnRefusal } from "./exit_on_refusal.ts";

/** How long a stop waits for work under way. A git hook could hold it up for minutes. */
const STOP_LIMIT_MS = 10_000;

/** Loaded at the first preview. */
const openPreviewListener: OpenPreviewListener = async (previews, context) =>
  await (await import("../host/preview/listener.ts")).openPreviewListener(previews, context);

export async function runServer(options: DaemonOptions): Promise<never> {
  const stopped = Promise.withResolvers<void>();
  for (const signal of ["SIGINT", "SIGTERM"] as const) Deno.addSignalListener(signal, stopped.resolve);
  // This file is bundled with its own copy of `Refusal`, which the command line would not know.
  await serveUntil(stopped.promise, options).catch(exitOnRefusal);
  // Open connections and held hooks end with the process. Clients reconnect, and Claude falls back on its own dialog.
  Deno.exit(0);
}

async function serveUntil(stopped: Promise<void>, options: DaemonOptions): Promise<void> {
  using instance = claimDataDir(options.dataDir);
  Deno.chdir(options.dataDir);

  // The port is bound first, so that a busy one is refused before anything else has happened.
  const app = createApp(manifest);
  const started = Promise.withResolvers<Daemon>();
  const handler = (local: boolean): Deno.ServeHandler => async (req, info) =>
    await app(req, info, { daemon: await started.promise, local, device: NOBODY });
  const port = listen(options, handler(false));
  const url = httpUrl(options.host, port);
  instance.announce(url);

  await using daemon = await startDaemon({ ...options, port }, openPreviewListener);
  survive(daemon);
  started.resolve(daemon);
  rmSync(CONTROL_SOCKET, { force: true });
  Deno.serve({ path: CONTROL_SOCKET, onListen() {} }, handler(true));

  if (!daemon.credentials.hasIssuedToken) console.log(`Token: ${await daemon.credentials.replaceToken()}`);
  console.log(`Listening on ${url}`);
  daemon.log.record("daemon.started", { pid: Deno.pid, url });
  await stopped;
  daemon.log.record("daemon.stopped");
  rmSync(CONTROL_SOCKET, { force: true });
  setTimeout(() => {
    console.error("Stopped without waiting any longer for work under way. The next start takes it up.");
    Deno.exit(0);
  }, STOP_LIMIT_MS);
}

/** Returns the port that was bound. */
function listen({ host, port }: DaemonOptions, handler: Deno.ServeHandler): number {
  try {
    return Deno.serve({ hostname: host, port, automaticCompression: true, onListen() {} }, handler).addr.port;
  } catch (error) {
    const reason = error instanceof Deno.errors.AddrInUse
      ? "the port is in use. Stop the program that has it, or choose another with --port"
      : messageOf(error);
    throw new Refusal("unavailable", `Cannot listen on ${host}:${port}: ${reason}`);
  }
}

/** A bug in one corner must not take every prompt off the user's screen. */
function survive({ log }: Daemon): void {
  const report = (event: Event, error: unknown): void => {
    event.preventDefault();
    console.error(error);
    log.record("daemon.bug", { error: error instanceof Error ? error.stack : String(error) });
  };
  addEventListener("unhandledrejection", (event) => report(event, event.reason));
  addEventListener("error", (event) => report(event, event.error));
}
