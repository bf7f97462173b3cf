// The landing queue: only what the user saw, merged cleanly with its base and checked, moves the base.

import type { Emitter } from "../../protocol/emitter.ts";
import type { Announcement } from "../../protocol/push.ts";
import type { Context } from "../context.ts";
import type { LandingSources } from "./dependencies.ts";
import { FixTracker } from "./fix_tracker.ts";
import { LandingQueue } from "./landing_queue.ts";
import { LandingRecords } from "./records.ts";
import { RunReporter } from "./run_reporter.ts";

export interface OpenLandings extends AsyncDisposable {
  landings: LandingRecords;
  announced: Emitter<Announcement>;
}

/** Goes on with whatever an earlier daemon left in the queue. */
export function openLandings(context: Context, sources: LandingSources): OpenLandings {
  const stack = new AsyncDisposableStack();
  const services = { ...sources, landings: new LandingRecords(context, sources.worktrees) };
  const queue = stack.use(new LandingQueue(context.log, services));
  stack.use(new FixTracker(context.log, services));
  const { announced } = stack.use(new RunReporter(context.log, services, queue));
  return { landings: services.landings, announced, [Symbol.asyncDispose]: () => stack.disposeAsync() };
}
