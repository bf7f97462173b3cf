// What was chosen for a conversation. It is kept apart from its sessions, since History resumes it after they are gone.

import { type AgentOptions, type Controls, findModel } from "../../protocol/controls.ts";
import type { SessionSummary } from "../../protocol/sessions.ts";
import type { Context } from "../context.ts";
import { Refusal } from "../platform/refusal.ts";
import { Row } from "../platform/store/row.ts";

/** Its model and its effort. The transcript has its permission mode. */
export function conversationControls({ store, log }: Context, conversationId: string): Row<Controls> {
  return new Row(store.table<Controls>("conversation.controls"), conversationId, log.failure("session.save"));
}

/** What `later` leaves out, or leaves blank, stays as it is in `earlier`. */
export function mergeControls(earlier: Controls | undefined, later: Controls): Controls {
  const names = ["model", "effort", "permissionMode"] as const;
  return Object.fromEntries(names.map((name) => [name, later[name] || earlier?.[name]]).filter(([, value]) => value));
}

/**
 * What a conversation's last session leaves to a resume: a change that still waited, and its mode, which an agent that
 * was killed has not recorded. Nothing, if the conversation has gone on elsewhere since.
 */
export function controlsLeftBy(session: SessionSummary | undefined, conversationUpdatedAt = 0): Controls {
  if (!session || conversationUpdatedAt > (session.endedAt ?? Infinity)) return {};
  const { permissionMode, controlChange } = session;
  return mergeControls({ permissionMode }, controlChange && !controlChange.failure ? controlChange.wanted : {});
}

/** For a running session, which can only choose from what its agent lists. */
export function checkOffered({ models, permissionModes }: AgentOptions, wanted: Controls, now: Controls): void {
  const check = (what: string, value: string | undefined, offered: string[] | undefined): void => {
    if (!value || !offered || offered.includes(value)) return;
    const choices = offered.length > 0 ? `choose from ${offered.join(", ")}` : "there is none to choose";
    throw new Refusal("invalid", `Cannot change the ${what} to "${value.slice(0, 100)}": ${choices}`);
  };
  const model = findModel(models, wanted.model || now.model);
  if (!model) check("model", wanted.model, models.map(({ id }) => id));
  check("effort", wanted.effort, model?.efforts);
  check("permission mode", wanted.permissionMode, permissionModes.map(({ id }) => id));
}
