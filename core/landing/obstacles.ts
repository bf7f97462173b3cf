// What keeps a landing from its next step, as far as that shows without asking git.

import type { LandingCause } from "../../protocol/landings.ts";
import { hasLandableWork, isAtWork } from "../../protocol/to_review.ts";
import { CONFIG_FILE } from "../repos/config.ts";
import { labelOf } from "../worktrees/worktrees.ts";
import type { LandingServices } from "./dependencies.ts";
import type { LandingRecord } from "./records.ts";

/** Stops a landing's step. Its message is the landing's `reason`. */
export class Obstacle extends Error {
  /** @param holdsQueue It concerns the base, so the landings behind this one wait too. */
  constructor(override readonly cause: LandingCause, message: string, readonly holdsQueue: boolean = false) {
    super(message);
  }
}

export function obstacleTo(services: LandingServices, record: LandingRecord): Obstacle | undefined {
  const { worktrees, repos, worktreeSessions } = services;
  const { worktreeId, repoId, target, after } = record;
  const hasAgentAtWork = (id: string): boolean => worktreeSessions.liveIn(id).some(isAtWork);
  const first = worktrees.find(after ?? "");
  if (first && (hasLandableWork(first) || hasAgentAtWork(first.id))) {
    return new Obstacle("busy", `Waiting for ${labelOf(first)} to land first`);
  }
  if (hasAgentAtWork(worktreeId)) return new Obstacle("busy", "Waiting for the agent that is working in this worktree");
  if (worktrees.get(worktreeId).setup === "running") return new Obstacle("busy", "Waiting for its setup to finish");

  const script = repos.tracker(repoId).hook("check");
  if (script instanceof Error) {
    return new Obstacle("script", `The check script cannot be read: ${script.message}`, true);
  }
  if (typeof script !== "string") {
    return new Obstacle("script", `The check script in ${CONFIG_FILE} is not approved`, true);
  }

  const checkout = worktrees.list().find((it) => it.repoId === repoId && it.branch === target);
  if (checkout?.operation) {
    const reason = `A ${checkout.operation} is in progress in "${checkout.path}". Finish or abort it`;
    return new Obstacle("in_the_way", reason, true);
  }
  if (checkout && hasAgentAtWork(checkout.id)) {
    return new Obstacle("busy", `Waiting for the agent that is working in "${checkout.path}", on ${target}`, true);
  }
}
