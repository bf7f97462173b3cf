// What Claude Code's hooks send, and how they are configured to send it.

import * as v from "valibot";

export interface HookEvent {
  hook_event_name: string;
  session_id: string;
  transcript_path?: string;
  prompt?: string;
  tool_name?: string;
  tool_input?: Record<string, unknown>;
  permission_suggestions?: unknown[] | null;
  /** Present when a subagent is the cause. */
  agent_id?: string;
  agent_type?: string;
  last_assistant_message?: string | null;
  error?: unknown;
}

/** `{}` leaves the matter to the terminal. */
export type HookReply = Record<string, unknown>;

export const HookEvent: v.GenericSchema<unknown, HookEvent> = v.object({
  hook_event_name: v.string(),
  session_id: v.string(),
  transcript_path: v.fallback(v.optional(v.string()), undefined),
  prompt: v.fallback(v.optional(v.string()), undefined),
  tool_name: v.optional(v.string()),
  // Passed through untouched, since an answer hands it back.
  tool_input: v.optional(v.custom<Record<string, unknown>>((input) => typeof input === "object" && input !== null)),
  permission_suggestions: v.nullish(v.array(v.unknown())),
  agent_id: v.optional(v.string()),
  agent_type: v.optional(v.string()),
  last_assistant_message: v.nullish(v.string()),
  error: v.optional(v.unknown()),
});

/** In seconds. A request may wait for a day; no other hook may hold Claude up. */
export const HOOK_TIMEOUTS: Record<string, number> = {
  SessionStart: 2,
  UserPromptSubmit: 2,
  PermissionRequest: 86_400,
  PostToolUse: 2,
  PostToolUseFailure: 2,
  Stop: 2,
  StopFailure: 2,
};

export interface HookGroup {
  hooks: { type: "command"; command: string; timeout: number }[];
}

/** The entry of Claude's settings that runs `command` at each event. */
export function hookGroups(command: string): [event: string, group: HookGroup][] {
  return Object.entries(HOOK_TIMEOUTS).map(([event, timeout]) => [
    event,
    { hooks: [{ type: "command", command, timeout }] },
  ]);
}
