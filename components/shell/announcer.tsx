// Says who needs the user beyond the page itself: in the tab's title and icon, the app's badge, and to a screen reader.

import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { placeOf } from "../../protocol/standing.ts";
import { useLive } from "../client/live.ts";

function countIcon(count: number): string {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">` +
    `<rect width="32" height="32" rx="7" fill="#f4bb52"/>` +
    `<text x="16" y="24" text-anchor="middle" font-family="sans-serif" font-size="22" font-weight="700">` +
    `${count > 9 ? "9+" : count}</text></svg>`;
  return `data:image/svg+xml,${encodeURIComponent(svg)}`;
}

export function Announcer({ title }: { title: string }): VNode {
  const live = useLive();
  const waiting = live.sessionsInQueue();
  const count = live.waiting();

  useEffect(() => {
    document.title = `${count > 0 ? `(${count}) ` : ""}${title} · Arboretum`;
    document.querySelector("link[rel=icon]")?.setAttribute("href", count > 0 ? countIcon(count) : "/icon.svg");
    // Refused where the app is not installed, and then there is no badge to keep current.
    navigator.setAppBadge?.(count).catch(() => {});
  }, [count, title]);

  return (
    <div aria-live="polite" class="sr-only">
      {waiting.map((session) =>
        session.dialog && (
          <p key={session.dialog.id}>{`${placeOf(session, live)} needs you: ${session.dialog.title}`}</p>
        )
      )}
    </div>
  );
}
