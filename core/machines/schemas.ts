// What another machine's rows must look like before a page draws them. A field that an older release lacks gets its
// default. A field that this release does not know is passed on, and nothing here reads it.

import * as v from "valibot";
import type { AttentionItem } from "../../protocol/attention.ts";
import type { Dialog } from "../../protocol/dialogs.ts";
import type { QueuedLanding } from "../../protocol/landings.ts";
import type { PullRequest } from "../../protocol/pull_requests.ts";
import type { SessionSummary } from "../../protocol/sessions.ts";
import type { Repo, Worktree } from "../../protocol/worktrees.ts";
import { ATTENTION_KINDS } from "../attention/items.ts";

type Schema<T> = v.GenericSchema<unknown, T>;

const { array, nullable, optional, picklist, looseObject: object } = v;
const [text, flag] = [v.string(), v.boolean()];
const count = v.pipe(v.number(), v.finite());
/** Within what a `Date` holds. */
export const Time: Schema<number> = v.pipe(v.number(), v.minValue(0), v.maxValue(8e15));
/** It goes into addresses. */
export const Id: Schema<string> = v.pipe(text, v.regex(/^[\w-]{1,128}$/));
const link = v.pipe(text, v.regex(/^https?:\/\//));

const DialogSchema: Schema<Dialog> = object({
  ...{ id: text, title: text, detail: text, openedAt: Time },
  kind: picklist(["permission", "question", "plan", "choice", "unknown"]),
  format: optional(picklist(["command", "diff", "markdown", "screen"])),
  ...{ description: optional(text), reason: optional(text), subagent: optional(text), truncated: optional(flag) },
  options: array(object({ id: text, label: text, intent: picklist(["allow", "allow_always", "deny", "other"]) })),
  questions: optional(array(object({
    ...{ question: text, multiSelect: flag },
    options: array(object({ label: text, description: optional(text) })),
  }))),
});

const CONTROLS = { model: optional(text), effort: optional(text), permissionMode: optional(text) };

export const SessionSchema: Schema<SessionSummary> = object({
  ...{ id: Id, command: Id as Schema<SessionSummary["command"]>, cwd: text, worktreeId: nullable(Id) },
  ...{ status: picklist(["starting", "running", "exited"]), pid: nullable(count), exitCode: nullable(count) },
  ...{ signal: nullable(text), createdAt: Time, endedAt: nullable(Time), shellId: optional(Id) },
  ...{ stopped: flag, cutShort: flag, unresponsive: flag, managed: flag, unread: flag },
  ...{ claudeSessionId: nullable(Id), title: nullable(text), waitingFor: nullable(text), exitReason: optional(text) },
  ...CONTROLS,
  controlChange: optional(object({ wanted: object(CONTROLS), obstacle: optional(text), failure: optional(text) })),
  activity: nullable(picklist(["busy", "waiting", "idle"])),
  dialog: nullable(DialogSchema),
  outcome: nullable(
    object({ kind: picklist(["finished", "error", "limit"]), message: text, at: Time, resetsAt: v.nullish(Time) }),
  ),
  queue: array(object({
    ...{ id: Id, text, images: count, obstacle: optional(text) },
    pausedBy: optional(picklist(["error", "limit", "stop"])),
  })),
  retrying: optional(object({ error: text, attempt: count, maxAttempts: count })),
  limitWait: optional(object({ resetsAt: Time, hasStoppedTurn: flag })),
});

export const RepoSchema: Schema<Repo> = object({
  ...{ id: Id, name: text, path: text, defaultBranch: text, problem: nullable(text), remote: nullable(text) },
  ...{ landTogether: array(Id), hasCheck: optional(flag), hasRun: optional(flag) },
});

const LandingSchema: Schema<QueuedLanding> = object({
  ...{ id: Id, repoId: Id, worktreeId: Id, name: text, target: text, reason: nullable(text), commit: nullable(text) },
  ...{ joinedAt: Time, changedAt: Time, needsUser: flag, cause: nullable(text) as Schema<QueuedLanding["cause"]> },
  method: picklist(["merge", "squash", "fast-forward"]),
  state: picklist(["waiting", "updating", "checking", "fixing", "needs_review", "landed", "failed", "cancelled"]),
});

const PullRequestSchema: Schema<PullRequest> = object({
  ...{ number: count, url: link, title: text, head: text, base: text, fork: nullable(text), unresolved: count },
  ...{ state: picklist(["open", "merged", "closed"]), draft: flag, conflicting: flag, problem: optional(text) },
  checks: nullable(picklist(["pending", "passed", "failed"])),
  review: nullable(picklist(["approved", "changes_requested", "required"])),
  autoMerge: nullable(picklist(["on", "stopped"])),
  feedback: array(object({ id: text, kind: picklist(["ci", "review"]), from: text, text, url: nullable(link) })),
});

export const WorktreeSchema: Schema<Worktree> = object({
  ...{ id: Id, repoId: Id, path: text, branch: nullable(text), base: text, main: flag, landed: flag },
  ...{ changedFiles: count, added: count, removed: count, ahead: count, behind: count, fileCount: optional(count, 0) },
  ...{ folder: optional(text), locked: optional(text), problem: optional(text), undoableLanding: optional(text) },
  ...{ excluded: optional(count), snoozed: optional(flag), isVerdictDue: optional(flag), onGitHub: optional(flag) },
  name: optional(text),
  operation: nullable(picklist(["merge", "rebase", "cherry-pick", "revert", "bisect"])),
  setup: nullable(picklist(["untrusted", "unapproved", "running", "failed", "offered"])),
  conflicts: array(object({ worktreeId: nullable(Id), files: array(text), ref: optional(text) })),
  incoming: optional(object({ from: text, commits: count })),
  attempt: optional(object({ group: Id, model: nullable(text) })),
  check: optional(nullable(object({ state: picklist(["queued", "running", "passed", "failed", "stale"]) })), null),
  checkAlert: optional(object({ since: Time, message: text })),
  landing: optional(LandingSchema),
  waiting: optional(object({ prompt: text, after: nullable(Id), order: count, problem: nullable(text) })),
  ports: optional(array(count), []),
  run: optional(picklist(["running", "failed"])),
  servers: optional(array(
    object({ name: text, ports: array(count), memoryBytes: count, startedBy: picklist(["run", "setup", "session"]) }),
  )),
  pullRequest: optional(nullable(PullRequestSchema), null),
});

const ItemSchema: Schema<AttentionItem> = v.object({
  id: v.pipe(text, v.regex(/^[\w/.:-]{1,300}$/)),
  kind: picklist(ATTENTION_KINDS),
  ...{ since: Time, sessionId: nullable(Id), worktreeId: nullable(Id), machine: nullable(text) },
  limit: optional(v.object({ agent: Id as Schema<SessionSummary["command"]>, since: Time, resetsAt: Time })),
});

/** Without the kinds of a newer release, which no page here could draw, and without its own other machines' items. */
export const ItemsSchema: Schema<AttentionItem[]> = v.pipe(
  array(object({ kind: text, machine: nullable(text) })),
  v.filterItems(({ kind, machine }) => machine === null && ATTENTION_KINDS.some((known) => known === kind)),
  v.transform((items): unknown[] => items),
  array(ItemSchema),
);
