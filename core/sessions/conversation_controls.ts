// What was chosen for a conversation. It is kept apart from its sessions, since History resumes it after they are gone.

import type { Controls } from "../../protocol/controls.ts";
import type { Context } from "../context.ts";
import { Row } from "../platform/store/row.ts";

export function conversationControls({ store, log }: Context, conversationId: string): Row<Controls> {
  return new Row(store.table<Controls>("conversation.controls"), conversationId, log.failure("session.save"));
}

/** What `later` leaves out, or leaves blank, stays as it is in `earlier`. */
export function mergeControls(earlier: Controls | undefined, later: Controls): Controls {
  const names = ["model", "effort", "permissionMode"] as const;
  return Object.fromEntries(names.map((name) => [name, later[name] || earlier?.[name]]).filter(([, value]) => value));
}
