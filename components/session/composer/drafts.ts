// The prompt that is being written for a session. This browser keeps it, and it follows its conversation to a new session.

import { readStored, writeStored } from "../../ui/use_stored.ts";

const OWNERS_KEY = "draft.owners";
const MAX_OWNERS = 200;

export const textKey = (sessionId: string): string => `draft.${sessionId}`;
export const imagesKey = (sessionId: string): string => `draft.${sessionId}.images`;

/** Adds to the draft, for text that would otherwise be lost. */
export function addToDraft(sessionId: string, text: string): void {
  writeStored(textKey(sessionId), [readStored<string>(textKey(sessionId)), text].filter(Boolean).join("\n\n"));
}

/** Makes this the session that holds the conversation's draft, and moves the draft here from the last one that did. */
export function claimDraft(conversationId: string, sessionId: string): void {
  const owners = new Map(readStored<[string, string][]>(OWNERS_KEY));
  const previous = owners.get(conversationId);
  if (previous === sessionId) return;
  owners.delete(conversationId);
  writeStored(OWNERS_KEY, [...owners.set(conversationId, sessionId)].slice(-MAX_OWNERS));
  if (!previous) return;

  const [text, images] = [readStored<string>(textKey(previous)), readStored<string[]>(imagesKey(previous))];
  if (text) addToDraft(sessionId, text);
  if (images) writeStored(imagesKey(sessionId), [...readStored<string[]>(imagesKey(sessionId)) ?? [], ...images]);
  for (const key of [textKey(previous), imagesKey(previous)]) writeStored(key, undefined);
}
