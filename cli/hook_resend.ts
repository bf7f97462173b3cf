// Keeps the permission request of a session that was started by hand open until a daemon is there to take it.

import { setTimeout as delay } from "node:timers/promises";
import * as v from "valibot";
import { HookEvent } from "../core/agents/claude/hooks/events.ts";
import { CONFIRMATION_MS } from "../core/agents/claude/hooks/held.ts";
import { Registry, type RegistryEntry } from "../core/agents/claude/registry.ts";
import { statusEpochOf } from "../core/agents/claude/state.ts";
import { ApiError } from "../protocol/rest.ts";
import { claudeDir } from "./directories.ts";

/** The most that a dialog stays unanswerable once the daemon is back. Each try is one refused connection. */
const RETRY_MS = 250;

/**
 * Calls `post` until it gets a reply, or Claude no longer waits: a "Yes" in the terminal does not end the hook.
 * Returns at once for `claude -p` and for a subagent, which a waiting hook would hold up.
 */
export async function resendWhileAsked(json: string, post: () => Promise<void>): Promise<void> {
  const event = v.parse(HookEvent, JSON.parse(json));
  if (event.hook_event_name !== "PermissionRequest" || event.agent_id) return;
  using registry = new Registry(claudeDir());
  const entry = (): RegistryEntry | undefined =>
    registry.list().find(({ sessionId, entrypoint }) => sessionId === event.session_id && entrypoint === "cli");

  const deadline = Date.now() + CONFIRMATION_MS;
  while (entry()?.status !== "waiting") {
    if (!entry() || Date.now() > deadline) return;
    await delay(RETRY_MS);
  }
  const statusEpoch = statusEpochOf(entry());
  while (statusEpochOf(entry()) === statusEpoch) {
    try {
      return await post();
    } catch (error) {
      if (error instanceof ApiError && error.status > 0) throw error;
    }
    await delay(RETRY_MS);
    registry.refresh(entry()?.pid);
  }
}
