// A write that carries an `Idempotency-Key` acts once, however often it arrives. Browsers repeat one by themselves.

import { createHash } from "node:crypto";
import { Refusal } from "../../core/platform/refusal.ts";
import type { RecordedAnswer } from "../../core/platform/request_log.ts";
import type { RouteContext } from "../../host/define.ts";
import { MAX_FILE_BYTES, MAX_IMAGE_BYTES, MAX_MESSAGE_BYTES } from "../../protocol/limits.ts";
import { API_PREFIX, DEADLINE_HEADER, IDEMPOTENCY_HEADER, RUN_HEADER } from "../../protocol/rest.ts";
import { readBytes } from "./body.ts";

const WRITES = ["POST", "PATCH", "DELETE"];
/** Signing in sets a cookie, which no recorded answer holds. A hook is never repeated, and may be held for a day. Another machine keeps its own keys. */
const EXEMPT_ROUTES = /^\/(auth\/|hook$|machines\/:name\/)/;
/** Their answers are saved. What they make is named by `state.requestId`, in case the daemon dies before that. */
const DURABLE_ROUTES = [
  "/sessions",
  "/sessions/:id/prompt",
  "/tasks",
  "/attempts",
  "/worktrees/:id/turns/:turnId/task",
];
/** Repeating one after a restart costs only a file that nobody uses. */
const UPLOAD_BYTES = new Map([["/images", MAX_IMAGE_BYTES], ["/uploads", MAX_FILE_BYTES]]);

/** Takes the place of `ctx.next()`, for a request that the guard has admitted. */
export async function nextOnce(ctx: RouteContext): Promise<Response> {
  const { req, state } = ctx;
  const scopedKey = scopedKeyOf(ctx);
  refuseIfLate(req);
  const route = ctx.route?.startsWith(API_PREFIX) ? ctx.route.slice(API_PREFIX.length) : undefined;
  if (!scopedKey || !route || EXEMPT_ROUTES.test(route) || !WRITES.includes(req.method)) return await ctx.next();

  const durable = DURABLE_ROUTES.includes(route);
  const firstRun = req.headers.get(RUN_HEADER);
  if (firstRun && firstRun !== state.daemon.run && !durable && !UPLOAD_BYTES.has(route)) {
    const message = "Arboretum restarted before it answered. Check whether this took effect before you try again";
    throw new Refusal("conflict", message, "daemon_restarted");
  }
  // A request that is cut off in its body has done nothing, and must not use up its key.
  await readBytes(req.clone(), UPLOAD_BYTES.get(route) ?? MAX_MESSAGE_BYTES);

  state.requestId = scopedKey.slice(0, 16);
  const { status, body } = await state.daemon.requests.once(scopedKey, () => ctx.next().then(record), { durable });
  return new Response(body, { status, headers: { "content-type": "application/json" } });
}

async function record(response: Response): Promise<RecordedAnswer> {
  return { status: response.status, body: await response.text() };
}

/** A key counts for one device, method and path. */
export function scopedKeyOf({ req, url, state }: RouteContext): string | undefined {
  const key = req.headers.get(IDEMPOTENCY_HEADER);
  const scope = [state.device.id, req.method, url.pathname, key];
  return key ? createHash("sha256").update(JSON.stringify(scope)).digest("hex") : undefined;
}

/** A link that has stalled may deliver a request long after its sender was told that it failed. */
function refuseIfLate({ headers }: Request): void {
  if (Date.now() > Number(headers.get(DEADLINE_HEADER) ?? Infinity)) {
    throw new Refusal("conflict", "The request took too long to arrive, so nothing was done. Try again", "too_late");
  }
}
