// Making a link to a preview, for a worktree on this machine or on the one that the route names.

import * as v from "valibot";
import { describeDaemon } from "../../core/instance_lock.ts";
import type { RouteContext } from "../../host/define.ts";
import { readJson } from "./body.ts";
import { Port } from "./fields.ts";

const Body = v.object({ port: v.optional(Port) });

export async function previewLink(ctx: RouteContext): Promise<Response> {
  const { daemon, device } = ctx.state;
  const request = { ...await readJson(ctx.req, Body), deviceId: device.id, dashboardOrigin: dashboardOrigin(ctx) };
  return Response.json(await daemon.previews.createLink(ctx.params.id, { ...request, machine: ctx.params.name }));
}

/** Where the caller sees the dashboard. The guard has checked both headers. */
function dashboardOrigin({ req, url, state: { local, daemon: { options } } }: RouteContext): string {
  if (local) return describeDaemon(options).url;
  const named = options.origins.filter((origin) => new URL(origin).hostname === url.hostname);
  const declared = named.find((origin) => new URL(origin).host === url.host);
  return req.headers.get("origin") ?? declared ?? (url.port === String(options.port) ? undefined : named[0]) ??
    url.origin;
}
