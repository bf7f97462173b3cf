// Saves what was being typed in a box that something else takes off the page, such as an answer from another device.

import { useEffect, useRef } from "preact/hooks";
import { toastError } from "../../ui/toast.tsx";
import { addToDraft } from "./drafts.ts";

/** `unsent` gives the text that would be lost if the box went now. `why` says what took it away. */
export function useRescuedText(sessionId: string, why: () => string | undefined, unsent: () => string): void {
  const latest = useRef({ why, unsent });
  latest.current = { why, unsent };
  useEffect(() => () => {
    const text = latest.current.unsent().trim();
    if (!text) return;
    addToDraft(sessionId, text);
    const reason = latest.current.why();
    if (reason) toastError(`${reason} What you typed is now a draft in that session.`);
  }, []);
}
