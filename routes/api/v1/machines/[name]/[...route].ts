// Another machine's routes. Of the request's headers only three are passed on, and of the answer's none.

import { define, type Handlers, type RouteContext } from "../../../../../host/define.ts";
import { MAX_IMAGE_BYTES } from "../../../../../protocol/limits.ts";
import { API_PREFIX, RUN_HEADER } from "../../../../../protocol/rest.ts";
import { readBytes } from "../../../../(_http)/body.ts";
import { scopedKeyOf } from "../../../../(_http)/idempotency.ts";

async function passOn(ctx: RouteContext): Promise<Response> {
  const { req, url, params, state: { daemon } } = ctx;
  const link = daemon.machines.get(params.name!);
  const isRead = req.method === "GET" || req.method === "HEAD";
  const { forward } = await import("../../../../../core/machines/forwarding.ts");
  const answer = await forward(link, daemon.requests, {
    method: isRead ? "GET" : req.method,
    // As it was sent, so that nothing is decoded twice.
    path: url.pathname.slice(API_PREFIX.length).replace(/^\/machines\/[^/]+/, "") + url.search,
    body: isRead ? undefined : new Uint8Array(await readBytes(req, MAX_IMAGE_BYTES)),
    contentType: req.headers.get("content-type") ?? undefined,
    key: isRead ? undefined : scopedKeyOf(ctx),
    firstRun: req.headers.get(RUN_HEADER) ?? undefined,
  });
  const { status, run = "" } = answer;
  return "json" in answer
    ? Response.json(answer.json, { status, headers: { [RUN_HEADER]: run } })
    : new Response(answer.image, { headers: { "content-type": `image/${answer.format}` } });
}

export const handler: Handlers = define.handlers({ GET: passOn, POST: passOn, PATCH: passOn, DELETE: passOn });
