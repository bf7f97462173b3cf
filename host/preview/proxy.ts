// The guard of previews. A request reaches an application only with a grant's cookie, on that grant's host.

import type { IncomingMessage, ServerResponse } from "node:http";
import type { Duplex } from "node:stream";
import { stringifySetCookie } from "cookie";
import { cookieValues } from "../../core/auth/cookie_payload.ts";
import { checkHostAndOrigin, isLoopback } from "../../core/auth/origins.ts";
import type { Context } from "../../core/context.ts";
import { Refusal } from "../../core/platform/refusal.ts";
import { type Grant, GRANT_LIFETIME_MS } from "../../core/previews/grants.ts";
import { type Previews, TICKET_PATH } from "../../core/previews/previews.ts";
import { forwardRequest, forwardUpgrade, responseHead } from "./forward.ts";
import { NO_GRANT, noAnswerNotice, refusalNotice, sendNotice, unavailableNotice } from "./pages.ts";

export class PreviewProxy extends DisposableStack {
  readonly #previews: Previews;
  readonly #context: Context;
  readonly #cookieName: string;
  /** Each answer or socket that is being passed on, with its grant's id. */
  readonly #open = new Map<ServerResponse | Duplex, string>();

  constructor(previews: Previews, context: Context) {
    super();
    this.#previews = previews;
    this.#context = context;
    this.#cookieName = `arboretum_preview_${context.store.installationId}`;
    this.defer(
      previews.grants.ended.on((ended) => this.#open.forEach((id, stream) => id === ended && stream.destroy())),
    );
    this.defer(() => this.#open.forEach((_, stream) => stream.destroy()));
  }

  async handleRequest(req: IncomingMessage, res: ServerResponse): Promise<void> {
    try {
      if (req.url?.startsWith(`${TICKET_PATH}?`)) return await this.#redeem(req, res);
      const grant = this.#admit(req);
      if (!grant) return sendNotice(res, NO_GRANT);
      this.#open.set(res, grant.id);
      const upstream = await this.#previews.upstreamOf(grant);
      if ("reason" in upstream) return sendNotice(res, unavailableNotice(upstream, grant));
      if (res.destroyed || await forwardRequest(req, res, grant, upstream) || res.destroyed) return;
      sendNotice(res, noAnswerNotice(upstream.port, grant));
    } catch (error) {
      if (error instanceof Refusal) return sendNotice(res, refusalNotice(error.code, error.message));
      this.#context.log.failure("preview.request")(error);
      res.destroy();
    } finally {
      this.#open.delete(res);
    }
  }

  async handleUpgrade(req: IncomingMessage, socket: Duplex, head: Uint8Array): Promise<void> {
    const refuse = (status: number): void => void socket.end(responseHead(status, { connection: "close" }));
    socket.on("error", () => socket.destroy());
    try {
      const grant = this.#admit(req);
      if (!grant) return refuse(401);
      this.#open.set(socket, grant.id);
      const upstream = await this.#previews.upstreamOf(grant);
      if ("reason" in upstream) return refuse(502);
      if (!socket.destroyed) await forwardUpgrade(req, { socket, head }, grant, upstream);
    } catch (error) {
      if (!(error instanceof Refusal)) this.#context.log.failure("preview.upgrade")(error);
      refuse(403);
    } finally {
      this.#open.delete(socket);
    }
  }

  async #redeem(req: IncomingMessage, res: ServerResponse): Promise<void> {
    const ticket = new URLSearchParams(req.url!.slice(TICKET_PATH.length)).get("ticket") ?? "";
    const redeemed = await this.#previews.grants.redeem(ticket, this.#hostnameOf(req));
    if (!redeemed) return sendNotice(res, NO_GRANT);
    const cookie = stringifySetCookie({
      ...{ name: this.#cookieName, value: redeemed.secret, path: "/", httpOnly: true },
      // The link is followed from the dashboard, which at the desk is another site.
      sameSite: "lax",
      secure: redeemed.grant.origin.startsWith("https:"),
      maxAge: GRANT_LIFETIME_MS / 1000,
    });
    res.writeHead(303, { location: "/", "set-cookie": cookie, "cache-control": "no-store" }).end();
  }

  #admit(req: IncomingMessage): Grant | undefined {
    const hostname = this.#hostnameOf(req);
    const { cookie, origin, "sec-fetch-site": site, "service-worker": serviceWorker } = req.headers;
    const grants = cookieValues(cookie, this.#cookieName).map((secret) => this.#previews.grants.find(secret, hostname));
    const grant = grants.find((it) => it !== undefined);
    if (!grant) return;
    // A page that sends no referrer posts its own forms with the origin "null".
    if (origin !== undefined && origin !== grant.origin && site !== "same-origin") {
      throw new Refusal("forbidden", `Pages at "${origin}" may not call this preview`, "wrong_origin");
    }
    if (serviceWorker && grant.sharesHost) {
      const reason = "it would stay, and answer for the next preview at this address";
      throw new Refusal("forbidden", `Cannot install a service worker: ${reason}`, "service_worker");
    }
    if (!req.url?.startsWith("/")) throw new Refusal("forbidden", "A preview is no proxy to other addresses");
    return grant;
  }

  #hostnameOf({ headers }: IncomingMessage): string {
    const { host, previewOrigin } = this.#context.options;
    const network = { host, origins: previewOrigin ? [previewOrigin] : [] };
    checkHostAndOrigin(headers.host ?? null, null, network, "--preview-origin");
    const { hostname } = new URL(`http://${headers.host}`);
    // Some proxies put their upstream's address in Host. No preview at the desk has a bare loopback name.
    const isRewritten = previewOrigin && isLoopback(hostname) && !hostname.endsWith(".localhost");
    return isRewritten ? new URL(previewOrigin).hostname : hostname;
  }
}
