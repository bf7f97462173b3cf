// The one function that decides what needs the user, and in which order. A new kind of item is added here.

import type { AttentionItem, AttentionKind } from "../../protocol/attention.ts";
import type { Retrying, SessionSummary } from "../../protocol/sessions.ts";
import { obstacleIn, standingOf } from "../../protocol/standing.ts";
import type { UsageLimit } from "../../protocol/usage.ts";
import type { Worktree } from "../../protocol/worktrees.ts";

/** Dialogs first, then trouble, then finished work, then tasks that have yet to start. */
const RANK: Record<AttentionKind, number> = {
  dialog: 0,
  error: 1,
  limit: 1,
  retrying: 1,
  stuck_prompt: 1,
  unresponsive: 1,
  died: 1,
  check: 2,
  landing: 2,
  ci: 2,
  review: 2,
  finished: 2,
  setup: 3,
  backlog: 3,
};

export const ATTENTION_KINDS = Object.keys(RANK) as AttentionKind[];

export function inQueueOrder(items: AttentionItem[]): AttentionItem[] {
  return items.toSorted((a, b) => RANK[a.kind] - RANK[b.kind] || a.since - b.since);
}

/** By then it has failed for about ten seconds. An overloaded service usually recovers sooner. */
const WORRYING_ATTEMPT = 5;

/** Gives the time since which a condition has held, for one that has no time of its own. */
export type FirstSeen = (condition: string) => number;

type Need = Pick<AttentionItem, "kind" | "since"> & { key: string | number };

export function attentionItems(
  sessions: SessionSummary[],
  worktrees: Worktree[],
  firstSeen: FirstSeen,
  limits: UsageLimit[] = [],
): AttentionItem[] {
  const live = new Set(sessions.filter(({ status }) => status !== "exited").map((it) => it.claudeSessionId));
  const ofSessions = sessions.flatMap((session): AttentionItem[] => {
    const { id, worktreeId, claudeSessionId, status } = session;
    const wasResumedByHand = status === "exited" && claudeSessionId !== null && live.has(claudeSessionId);
    const need = wasResumedByHand ? undefined : needOf(session, firstSeen);
    const worktree = need?.kind === "finished" ? worktrees.find((it) => it.id === worktreeId) : undefined;
    if (!need || (worktree && speaksForItsTurns(worktree))) return [];
    return [{ id: `${id}/${need.key}`, kind: need.kind, since: need.since, sessionId: id, worktreeId, machine: null }];
  });
  const ofWorktrees = worktrees.flatMap((worktree) =>
    needsOf(worktree, firstSeen).map(({ kind, since }): AttentionItem => {
      const { id } = worktree;
      return { id: `${id}/${kind}/${since}`, kind, since, sessionId: null, worktreeId: id, machine: null };
    })
  );
  const ofLimits = limits.map((limit): AttentionItem => {
    const { agent, since } = limit;
    return {
      id: `${agent}/limit/${since}`,
      kind: "limit",
      since,
      sessionId: null,
      worktreeId: null,
      machine: null,
      limit,
    };
  });
  return inQueueOrder([...ofSessions, ...ofWorktrees, ...ofLimits]);
}

function needsOf(worktree: Worktree, firstSeen: FirstSeen): Omit<Need, "key">[] {
  const { id, setup, landing, checkAlert, isVerdictDue } = worktree;
  const needs: Omit<Need, "key">[] = [];
  if (setup === "failed" || setup === "unapproved" || setup === "untrusted") {
    needs.push({ kind: "setup", since: firstSeen(`${id}/${setup}`) });
  }
  if (worktree.waiting?.problem) needs.push({ kind: "backlog", since: firstSeen(`${id}/backlog`) });
  if (landing?.needsUser) needs.push({ kind: "landing", since: landing.changedAt });
  else if (checkAlert && !isVerdictDue && landing?.state !== "fixing") {
    needs.push({ kind: "check", since: checkAlert.since });
  }
  return [...needs, ...feedbackNeeds(worktree, firstSeen)];
}

/** Each new comment is news, but a run is news once, however many of its checks go on to fail. */
function feedbackNeeds({ id, pullRequest }: Worktree, firstSeen: FirstSeen): Omit<Need, "key">[] {
  return Array.from(Map.groupBy(pullRequest?.feedback ?? [], ({ kind }) => kind), ([kind, all]) => {
    const times = all.map((it) => firstSeen(`${id}/${it.id}`));
    return { kind, since: kind === "ci" ? Math.min(...times) : Math.max(...times) };
  });
}

/** A task has one card. That of its check or its landing says more than that of the turn which led to it. */
function speaksForItsTurns({ landing, checkAlert, isVerdictDue }: Worktree): boolean {
  const isAside = landing?.state === "fixing" || (landing?.state === "needs_review" && landing.needsUser);
  return isAside || (!!checkAlert && !isVerdictDue);
}

/** A session needs at most one thing. */
function needOf(session: SessionSummary, firstSeen: FirstSeen): Need | undefined {
  const { id, dialog, outcome, unread, endedAt, createdAt, retrying } = session;
  const lasting = (kind: AttentionKind, detail = ""): Need => {
    const since = firstSeen(`${id}/${kind}${detail}`);
    return { kind, since, key: `${kind}/${since}` };
  };
  switch (standingOf(session)) {
    case "cutShort":
    case "crashed":
      return { kind: "died", since: endedAt ?? createdAt, key: "died" };
    case "waiting":
      return dialog ? { kind: "dialog", since: dialog.openedAt, key: dialog.id } : undefined;
    case "unresponsive":
      return lasting("unresponsive");
    case "retrying":
      return retrying && isWorrying(retrying) ? lasting("retrying") : undefined;
    case "stuck":
      return lasting("stuck_prompt", obstacleIn(session)?.id);
    case "finished":
    case "error":
    case "limit":
      // The limit has one item, for all the sessions that wait for it.
      if (outcome?.kind === "limit" && session.limitWait) return undefined;
      return outcome && unread ? { kind: outcome.kind, since: outcome.at, key: outcome.at } : undefined;
  }
}

/** A wrong key does not mend itself. */
function isWorrying({ error, attempt }: Retrying): boolean {
  return attempt >= WORRYING_ATTEMPT || /\b40[13]\b|authenticat|api key/i.test(error);
}
