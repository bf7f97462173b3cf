// Giving work back to the conversation that wrote it.

import type { Delivery } from "../../protocol/changes.ts";
import type { Checkpoints } from "./checkpoints/checkpoints.ts";
import type { Dependencies } from "./dependencies.ts";

export interface HandBackServices extends Dependencies {
  checkpoints: Checkpoints;
}

/** That is the conversation of the last turn that changed a file. The same `requestId` again sends nothing. */
export function handBack(services: HandBackServices, id: string, text: string, requestId?: string): Promise<Delivery> {
  const turns = services.checkpoints.turnsOf(id).toSorted((a, b) => b.startedAt - a.startedAt);
  const conversationId = (turns.find(({ files }) => files > 0) ?? turns[0])?.claudeSessionId ?? undefined;
  return services.worktreeSessions.tell(id, text, { conversationId, requestId });
}

/** A block of Markdown that nothing in the text can end. */
export function fenced(text: string): string {
  const longest = text.match(/`+/g)?.reduce((most, { length }) => Math.max(most, length), 0) ?? 0;
  const fence = "`".repeat(Math.max(3, longest + 1));
  return `${fence}\n${text.trimEnd()}\n${fence}`;
}
