// Passing a request on to another machine.

import { IDEMPOTENCY_HEADER, RUN_HEADER } from "../../protocol/rest.ts";
import { Refusal } from "../platform/refusal.ts";
import type { RequestLog } from "../platform/request_log.ts";
import type { MachineLink } from "./machine_link.ts";
import { callOlderRelease } from "./older_release.ts";
import type { RemoteAnswer, RemoteCall } from "./remote_api.ts";

/**
 * The first segments of the routes that are passed on. They arrive on a control socket, which trusts them fully, so
 * this names what may pass: never signing in, devices, push, hooks, or that machine's own machines.
 */
const FORWARDED = new Set(
  ("agents attempts attention backlog daemon directories disk history images repos sessions tasks trash uploads " +
    "usage worktrees").split(" "),
);

export interface Forwarded extends Pick<RemoteCall, "method" | "path" | "body"> {
  contentType?: string;
  /** Names the action, for this device. */
  key?: string;
  /** As in `RUN_HEADER`. */
  firstRun?: string;
}

export async function forward(link: MachineLink, requests: RequestLog, request: Forwarded): Promise<RemoteAnswer> {
  const { method, path, body, contentType, key, firstRun } = request;
  if (!FORWARDED.has(path.split(/[/?]/, 2)[1]!)) {
    throw new Refusal("forbidden", `${path.split("?")[0]} is never passed on to another machine`);
  }
  const { api } = link.requireOnline();
  const headers = {
    ...contentType && { "content-type": contentType },
    ...key && { [IDEMPOTENCY_HEADER]: key },
    ...firstRun && { [RUN_HEADER]: firstRun },
  };
  const call = { method, path, headers, body };
  if (link.mirror.run) return await api.call(call);

  // That release takes no keys, so this machine remembers them for it.
  if (!key) return await callOlderRelease(link, call);
  const { status, body: json } = await requests.once(key, async () => {
    const answer = await callOlderRelease(link, call);
    return { status: answer.status, body: JSON.stringify("json" in answer ? answer.json : null) };
  }, { durable: false });
  return { status, json: JSON.parse(json) };
}
