// The pages that the browser can draw from the live overview, with no request for a document.

import type { VNode } from "preact";
import { parseReviewView } from "../../protocol/changes.ts";
import type { Live } from "../client/live.ts";

/** Undefined where only the server knows what to show, such as the successor of a session that has ended. */
export async function pageAt(url: URL, live: Live): Promise<VNode | undefined> {
  const [, section, id = null] = url.pathname.match(/^\/(\w*)(?:\/([\w-]+))?$/) ?? [];
  if (url.pathname === "/") {
    const { DashboardPage } = await import("./dashboard_page.tsx");
    return <DashboardPage summaries={{}} absence={null} />;
  }
  const session = section === "sessions" && live.session(id);
  if (session) {
    const { SessionPage } = await import("./session_page.tsx");
    return <SessionPage sessionId={session.id} isPhone={navigator.userAgent.includes("Mobile")} />;
  }
  const worktree = section === "worktrees" && live.worktree(id);
  // The page of a task that has yet to start needs its waiting prompt from the first moment.
  if (worktree && !worktree.waiting && (!worktree.setup || worktree.setup === "offered")) {
    const { WorktreePage } = await import("./worktree_page.tsx");
    return <WorktreePage key={url} id={worktree.id} view={parseReviewView(url.searchParams)} />;
  }
}
