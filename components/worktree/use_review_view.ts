// What a worktree's page shows, kept in the address bar so that a reload, a link and Back all work.

import { useEffect, useState } from "preact/hooks";
import { parseReviewView, reviewUrl, type ReviewView } from "../../protocol/changes.ts";

export function useReviewView(worktreeId: string, initial: ReviewView = {}): [ReviewView, (view: ReviewView) => void] {
  const [view, setView] = useState(initial);
  useEffect(() => {
    const follow = (): void => setView(parseReviewView(new URLSearchParams(location.search)));
    addEventListener("popstate", follow);
    return () => removeEventListener("popstate", follow);
  }, []);
  return [view, (next) => {
    history.pushState(null, "", reviewUrl(worktreeId, next));
    setView(next);
  }];
}
