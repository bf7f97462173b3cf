// Where a session stands, in the one set of words that pages and notifications use.

import type { SessionSummary } from "./sessions.ts";
import type { Repo, Worktree } from "./worktrees.ts";

export type Standing =
  | "starting"
  | "working"
  | "waiting"
  | "finished"
  | "error"
  | "limit"
  | "idle"
  | "running"
  | "unresponsive"
  | "cutShort"
  | "crashed"
  | "ended";

export function standingOf(session: SessionSummary): Standing {
  const { status, activity, outcome, unread } = session;
  if (status === "exited") {
    if (session.cutShort) return "cutShort";
    return session.command === "claude" && !session.stopped && session.exitCode !== 0 ? "crashed" : "ended";
  }
  if (session.unresponsive) return "unresponsive";
  if (session.dialog || activity === "waiting") return "waiting";
  if (session.command !== "claude") return "running";
  if (activity === "busy") return "working";
  if (outcome && (unread || outcome.kind !== "finished")) return outcome.kind;
  return activity === "idle" ? "idle" : "starting";
}

/** The order of the "Needs you" queue. */
const URGENCY: Standing[][] = [["waiting"], ["error", "limit", "crashed", "unresponsive"], ["finished"]];

/** When it came to stand as it does. */
export function since({ dialog, endedAt, outcome, createdAt }: SessionSummary): number {
  return dialog?.openedAt ?? endedAt ?? outcome?.at ?? createdAt;
}

/** Dialogs first, then trouble, then finished turns; within each, the one that has waited longest. */
export function needsYou(sessions: SessionSummary[]): SessionSummary[] {
  const unseen = sessions.filter((session) => session.unread || !["error", "limit"].includes(standingOf(session)));
  return URGENCY.flatMap((standings) =>
    unseen.filter((session) => standings.includes(standingOf(session))).sort((a, b) => since(a) - since(b))
  );
}

/** The worktrees whose setup has stopped short of starting Claude, until the user acts. */
export function stalled(worktrees: Worktree[]): Worktree[] {
  return worktrees.filter(({ setup }) => setup === "failed" || setup === "unapproved");
}

/** The length of the "Needs you" queue. */
export function waitingCount(sessions: SessionSummary[], worktrees: Worktree[]): number {
  return needsYou(sessions).length + stalled(worktrees).length;
}

/** The one line that says most about how it stands. */
export function lastWords(session: SessionSummary): string {
  const { dialog, outcome, signal, exitCode } = session;
  if (session.cutShort) return "A restart of the machine, or a kill, cut it short.";
  if (session.status === "exited" && session.stopped) return "You ended it.";
  if (session.status === "exited") return signal ? `Ended by ${signal}.` : `Exited with status ${exitCode}.`;
  if (session.unresponsive) return "Its terminal does not answer. It is kept, and comes back if it thaws.";
  if (dialog) return dialog.title;
  return session.activity === "waiting"
    ? "It waits for an answer in its terminal."
    : withoutMarkup(outcome?.message ?? "");
}

/** Drops the marks of code, bold and headings, which are noise in a single line. */
function withoutMarkup(markdown: string): string {
  return markdown.replace(/`+|\*\*|^#+ /gm, "");
}

export function titleOf({ title, command }: SessionSummary): string {
  return title ?? { claude: "Claude", shell: "Shell", bash: "Bash" }[command];
}

export function folderName(path: string): string {
  return path.split("/").at(-1) || path;
}

/** What a worktree goes by: its branch, or its folder while it has none. */
export function branchName({ branch, path }: { branch: string | null; path: string }): string {
  return branch ?? `${folderName(path)} (detached)`;
}

export interface Places {
  worktree(id: string | null): Worktree | undefined;
  repo(id: string): Repo | undefined;
}

/** Such as "shop / fix-cart". */
export function worktreePlace(worktree: Worktree, places: Places): string {
  return `${places.repo(worktree.repoId)?.name} / ${branchName(worktree)}`;
}

export function placeOf({ worktreeId, cwd }: SessionSummary, places: Places): string {
  const worktree = places.worktree(worktreeId);
  return worktree ? worktreePlace(worktree, places) : folderName(cwd);
}
