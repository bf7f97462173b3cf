// What Retry sends after a turn has failed.

import type { Entry } from "../../protocol/conversation.ts";

const CARRY_ON = "Your last turn stopped on an error. Continue from where it stopped.";

/** The prompt again, if nothing came of it. Repeating one that was half done would have its work done twice. */
export function retryPromptAfter(entries: Entry[]): string {
  const last = entries.findLast(({ kind }) => kind !== "error" && kind !== "notice");
  return last?.kind === "prompt" && last.text && !last.clipped ? last.text : CARRY_ON;
}
