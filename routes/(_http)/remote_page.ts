// Rendering a page about another machine with its data. The page is this machine's own, and so is its script.

import * as v from "valibot";
import type { Daemon } from "../../core/daemon.ts";
import type { MachineLink } from "../../core/machines/machine_link.ts";
import { within } from "../../core/platform/within.ts";
import type { Overview } from "../../protocol/live.ts";

/** After this the page goes out without, and asks again by itself. */
const PAGE_DATA_MS = 3000;

export function overviewOn(daemon: Daemon, link: MachineLink | undefined): Overview {
  return { ...daemon.overview(), machine: link?.settings.name };
}

/** Undefined if it is offline or slow, refuses, or answers without the `fields` that the page is built around. */
export async function pageData<T>(
  daemon: Daemon,
  link: MachineLink,
  path: string,
  fields: string[],
): Promise<T | undefined> {
  const { forward } = await import("../../core/machines/forwarding.ts");
  const answer = await within(
    PAGE_DATA_MS,
    forward(link, daemon.requests, { method: "GET", path }).catch(() => undefined),
  );
  const schema = v.looseObject(Object.fromEntries(fields.map((name) => [name, v.unknown()])));
  return answer?.status === 200 && "json" in answer && v.is(schema, answer.json) ? answer.json as T : undefined;
}
