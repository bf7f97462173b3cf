// Tells the daemon what the page has drawn before the user's eyes, which marks turns as read and holds back pushes.

import { useEffect, useState } from "preact/hooks";
import type { Attention } from "../../protocol/live.ts";
import { useLive } from "./live.ts";

const NOTHING: Attention = { sessionIds: [], queue: false, seen: [] };
/** A page left open on a desk that nobody sits at is not being looked at. */
const AWAY_AFTER_MS = 2 * 60_000;
const SIGNS_OF_LIFE = ["pointermove", "pointerdown", "keydown", "wheel", "visibilitychange"];

/** A page uses it once. That of a worktree shows the items that are about it and about no session. */
export function useAttention(
  { sessionIds, queue: showsQueue, worktreeId }: Omit<Attention, "seen"> & { worktreeId?: string },
): void {
  const live = useLive();
  const shown = live.attention.value.filter((it) =>
    showsQueue || (it.sessionId ? sessionIds.includes(it.sessionId) : it.worktreeId === worktreeId)
  );
  const queue = showsQueue || shown.some(({ sessionId }) => sessionId === null);
  const attention = useIsPresent() ? { sessionIds, queue, seen: shown.map(({ id }) => id) } : NOTHING;
  useEffect(() => live.client.attend(document.hidden ? NOTHING : attention), [JSON.stringify(attention)]);
  useEffect(() => () => live.client.attend(NOTHING), []);
}

export function useIsPresent(): boolean {
  const [isPresent, setPresent] = useState(true);
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const onLife = (): void => {
      setPresent(!document.hidden);
      clearTimeout(timer);
      timer = setTimeout(() => setPresent(false), AWAY_AFTER_MS);
    };
    const listening = new AbortController();
    const options = { capture: true, passive: true, signal: listening.signal };
    for (const event of SIGNS_OF_LIFE) document.addEventListener(event, onLife, options);
    onLife();
    return () => {
      listening.abort();
      clearTimeout(timer);
    };
  }, []);
  return isPresent;
}
