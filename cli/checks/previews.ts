// The doctor's check of the way to previews from a phone.

import { within } from "../../core/platform/within.ts";
import { messageOf } from "../../core/platform/refusal.ts";
import type { DaemonInfo } from "../../protocol/daemon.ts";
import { PREVIEW_HEADER, type PreviewListenerInfo } from "../../protocol/previews.ts";
import { connect } from "../control.ts";
import type { Settings } from "../settings.ts";
import { fail, ok, type Verdict, warn } from "./finding.ts";
import { client, PATIENCE_MS, RESTART } from "./network.ts";

/** One of the three ports on which Tailscale serves HTTPS. */
const TAILSCALE_PORT = "8443";

/** Has the daemon open its preview port, and calls that through the proxy. */
export async function checkPreviews(settings: Settings, daemon: DaemonInfo | undefined): Promise<Verdict> {
  const origin = daemon?.previewOrigin ?? settings.previewOrigin;
  const [dashboard] = daemon?.origins ?? settings.origin;
  if (!origin && !dashboard) return ok("On this machine only, under .localhost");
  if (!daemon) return warn("Not tried, since no daemon answers", "Start the daemon, and try again");
  if (origin && !daemon.previewOrigin) return fail(`The daemon was started without ${origin}`, RESTART);

  const opening = connect(settings.dataDir).then((api) => api.post<PreviewListenerInfo>("/previews/listener"));
  const listener = await within(PATIENCE_MS, opening.catch(messageOf)) ?? "The daemon does not answer";
  if (typeof listener === "string") return (origin ? fail : warn)(listener, RESTART);
  const tailscale = (port: string): string => `\`tailscale serve --bg --https=${port} ${listener.port}\``;
  if (!origin) {
    const suggested = Object.assign(new URL(dashboard!), { port: TAILSCALE_PORT }).origin;
    const fix = `With Tailscale: ${
      tailscale(TAILSCALE_PORT)
    }, and restart the daemon with --preview-origin ${suggested}`;
    return warn("A phone cannot open previews without --preview-origin", fix);
  }

  const init = { client, redirect: "manual", signal: AbortSignal.timeout(PATIENCE_MS) } as const;
  const response = await fetch(origin, init).catch(() => undefined);
  await response?.body?.cancel();
  const code = response?.headers.get(PREVIEW_HEADER);
  if (code === "no_preview") return ok(`${origin} leads to the preview port`);
  if (code) return fail(`${origin} arrives under another name`, "Have the proxy pass the Host header on unchanged");
  const fix = `Point the proxy at port ${listener.port}. With Tailscale: ${tailscale(new URL(origin).port || "443")}`;
  return fail(`${origin} does not lead to the preview port`, fix);
}
