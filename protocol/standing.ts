// Where a session stands, in the one set of words that pages and notifications use.

import { agentName, isAgent, isFollowed } from "./agents.ts";
import type { QueuedPrompt, SessionSummary } from "./sessions.ts";
import type { Repo, Worktree } from "./worktrees.ts";

export type Standing =
  | "starting"
  | "working"
  | "retrying"
  | "waiting"
  | "finished"
  | "error"
  | "limit"
  | "stuck"
  | "paused"
  | "idle"
  | "running"
  | "unknown"
  | "unresponsive"
  | "cutShort"
  | "crashed"
  | "ended";

export function standingOf(session: SessionSummary): Standing {
  const { status, activity, outcome, unread } = session;
  if (status === "exited") {
    if (session.cutShort) return "cutShort";
    return isAgent(session.command) && !session.stopped && session.exitCode !== 0 ? "crashed" : "ended";
  }
  if (session.unresponsive) return "unresponsive";
  if (session.dialog || activity === "waiting") return "waiting";
  if (!isFollowed(session)) return session.terminalOnly ? "unknown" : "running";
  if (activity === "busy") return session.retrying ? "retrying" : "working";
  if (obstacleIn(session)) return "stuck";
  if (outcome && (unread || outcome.kind !== "finished")) return outcome.kind;
  if (session.limitWait) return "limit";
  if (session.queue.some(({ pausedBy }) => pausedBy)) return "paused";
  return activity === "idle" ? "idle" : "starting";
}

/** The prompt that is due and cannot be sent. */
export function obstacleIn({ queue }: SessionSummary): QueuedPrompt | undefined {
  return queue.find(({ obstacle, pausedBy }) => obstacle && !pausedBy);
}

/** When it came to stand as it does. */
export function since({ dialog, endedAt, outcome, createdAt }: SessionSummary): number {
  return dialog?.openedAt ?? endedAt ?? outcome?.at ?? createdAt;
}

/** The one line that says most about how it stands. */
export function lastWords(session: SessionSummary): string {
  const { dialog, outcome, signal, exitCode, exitReason, retrying } = session;
  if (session.cutShort) return "A shutdown or a kill ended this session.";
  if (session.status === "exited") {
    return exitReason ??
      (session.stopped ? "You ended it." : signal ? `Ended by ${signal}.` : `Exited with status ${exitCode}.`);
  }
  if (session.unresponsive) return "This session is not responding. It will reconnect by itself if it recovers.";
  if (dialog) return dialog.title;
  if (retrying) {
    return `${
      retrying.error || "The request to the model failed"
    }. Trying again: attempt ${retrying.attempt}/${retrying.maxAttempts}.`;
  }
  if (session.limitWait && standingOf(session) === "limit") return "Waiting for the usage limit to reset.";
  return obstacleIn(session)?.obstacle ?? withoutMarkup(outcome?.message ?? "");
}

/** Drops the marks of code, bold, headings, links and tables, which are noise in a single line. */
export function withoutMarkup(markdown: string): string {
  return markdown
    .replace(/^\|[-:| ]+$\n?/gm, "")
    .replace(
      /^\|(.*)$/gm,
      (_, row: string) => `${row.split("|").map((cell) => cell.trim()).filter(Boolean).join(", ")};`,
    )
    .replace(/\[([^[\]]+)\]\([^()\s]+\)/g, "$1")
    .replace(/`+|\*\*|^#+ /gm, "");
}

export function titleOf({ title, command }: SessionSummary): string {
  return title ?? agentName(command);
}

export function folderName(path: string): string {
  return path.split("/").at(-1) || path;
}

/** What a worktree goes by: the name that the user gave it, or else its branch, or else its folder. */
export function branchName({ name, branch, path }: Pick<Worktree, "name" | "branch" | "path">): string {
  return name ?? branch ?? `${folderName(path)} (detached)`;
}

export interface Places {
  worktree(id: string | null): Worktree | undefined;
  repo(id: string): Repo | undefined;
  /** Where it is known, a place on a machine that is offline says so. */
  isOffline?(machine?: string): boolean;
}

export function placesIn({ repos, worktrees }: { repos: Repo[]; worktrees: Worktree[] }): Places {
  return {
    repo: (id) => repos.find((repo) => repo.id === id),
    worktree: (id) => worktrees.find((worktree) => worktree.id === id),
  };
}

/** Such as "shop / fix-cart". */
export function worktreePlace(worktree: Worktree, places: Places): string {
  return onMachine(worktree.machine, `${places.repo(worktree.repoId)?.name} / ${branchName(worktree)}`, places);
}

/** Such as "box: shop". What is on this machine has no such prefix. */
export function onMachine(machine: string | null | undefined, place: string, places?: Places): string {
  return machine ? `${machine}${places?.isOffline?.(machine) ? " (offline)" : ""}: ${place}` : place;
}

export function placeOf({ worktreeId, cwd, machine }: SessionSummary, places: Places): string {
  const worktree = places.worktree(worktreeId);
  return worktree ? worktreePlace(worktree, places) : onMachine(machine, folderName(cwd), places);
}
