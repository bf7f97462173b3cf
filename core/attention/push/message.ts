// The words and buttons of a notification.

import type { AttentionItem, AttentionKind } from "../../../protocol/attention.ts";
import type { Dialog } from "../../../protocol/dialogs.ts";
import type { Announcement, NewsKind, PushMessage } from "../../../protocol/push.ts";
import type { SessionSummary } from "../../../protocol/sessions.ts";
import { lastWords } from "../../../protocol/standing.ts";
import { hasLandableWork } from "../../../protocol/to_review.ts";
import { describeReset } from "../../../protocol/usage.ts";
import { makeVisible } from "../../../protocol/visible.ts";
import type { Worktree } from "../../../protocol/worktrees.ts";
import { countOf } from "../../worktrees/names.ts";
import { subjectIdOf } from "./notification_scheduler.ts";

/** At four bytes each, these two leave room for the rest within the 3,993 bytes of a push. */
const MAX_PLACE_CHARS = 120;
const MAX_BODY_CHARS = 560;
/** A system shows only the start of a longer body, and what the user cannot see they must not allow. */
const GLANCE = { chars: 200, lines: 4 };

const NO_DETAILS = "Open Arboretum for the details.";

const NEWS: Record<AttentionKind, [happened: string, preference: NewsKind]> = {
  dialog: ["needs you", "waiting"],
  finished: ["finished", "finished"],
  error: ["stopped on an error", "error"],
  limit: ["hit a limit", "error"],
  retrying: ["cannot reach the model", "error"],
  stuck_prompt: ["has a prompt that cannot be sent", "error"],
  unresponsive: ["is not responding", "error"],
  died: ["died", "died"],
  setup: ["could not be set up", "error"],
  check: ["has not passed its check", "error"],
  backlog: ["cannot start", "error"],
  landing: ["could not land", "error"],
  ci: ["has failed CI", "error"],
  review: ["has new review comments", "waiting"],
};
const UNAPPROVED_SETUP: typeof NEWS["setup"] = ["needs its setup approved", "waiting"];

export interface Subject {
  item: AttentionItem;
  /** At least one of these two is present, except for a usage limit. */
  session?: SessionSummary;
  worktree?: Worktree;
  /** Such as "shop / fix-cart". */
  place: string;
}

export interface Reader {
  origin: string;
  details: boolean;
  /** The length of the queue. */
  waiting: number;
}

function newsOf({ item, session, worktree }: Subject): typeof NEWS["setup"] {
  if (item.limit) return ["has reached its usage limit", "error"];
  if (item.kind === "limit" && session?.outcome?.resetsAt) return ["can go on: the limit has reset", "waiting"];
  if (item.kind === "setup" && worktree?.setup === "unapproved") return UNAPPROVED_SETUP;
  if (item.kind === "setup" && worktree?.setup === "untrusted") return ["has code from a fork to confirm", "waiting"];
  if (item.kind === "finished" && worktree?.check?.state === "passed" && hasLandableWork(worktree)) {
    return [`is ready: ${countOf(worktree.fileCount, "file")}, check passed`, "finished"];
  }
  return NEWS[item.kind];
}

/** The switch in a device's settings that lets it through. */
export function preferenceFor(subject: Subject): NewsKind {
  return newsOf(subject)[1];
}

export function headline(subject: Subject): string {
  return `${cut(subject.place, MAX_PLACE_CHARS)} ${newsOf(subject)[0]}`;
}

export function messageAbout(subject: Subject, { origin, details, waiting }: Reader): PushMessage {
  const { item, session } = subject;
  const dialog = item.kind === "dialog" ? session?.dialog : null;
  const text = dialog ? describe(dialog) : session ? lastWords(session) : describeTask(subject);
  const body = cut(text, MAX_BODY_CHARS);
  const anonymous = { ...subject, place: item.limit ? subject.place : session ? "A session" : "A task" };
  const words = details
    ? { title: headline(subject), body, actions: dialog ? actionsFor(dialog, body) : [] }
    : { title: headline(anonymous), body: NO_DETAILS, actions: [] };
  const tag = subjectIdOf(item);
  const navigate = item.limit ? `${origin}/` : `${origin}/${session ? "sessions" : "worktrees"}/${tag}`;
  const data = { key: item.id, sessionId: session?.id, dialogId: dialog?.id, machine: item.machine ?? undefined };
  return { web_push: 8030, notification: { ...words, navigate, tag, data }, app_badge: waiting };
}

export function announcementMessage(news: Announcement, { origin, details, waiting }: Reader): PushMessage {
  const words = details
    ? { title: `${cut(news.place, MAX_PLACE_CHARS)}: ${news.summary}`, body: cut(news.body, MAX_BODY_CHARS) }
    : { title: news.summary, body: NO_DETAILS };
  const notification = { ...words, actions: [], navigate: origin + news.path, tag: news.tag, data: {} };
  return { web_push: 8030, notification, app_badge: waiting };
}

export function testMessage({ origin, waiting }: Omit<Reader, "details">): PushMessage {
  const words = { title: "A test from Arboretum", body: "Notifications reach this device.", actions: [] };
  const notification = { ...words, navigate: `${origin}/settings#notifications`, tag: "test", data: {} };
  return { web_push: 8030, notification, app_badge: waiting };
}

function describeTask({ item, worktree }: Subject): string {
  if (item.kind === "backlog") return worktree?.waiting?.problem ?? "";
  if (item.limit) return describeReset(item.limit.resetsAt);
  const feedback = worktree?.pullRequest?.feedback.filter(({ kind }) => kind === item.kind) ?? [];
  if (feedback.length > 0) return feedback.map(({ from, text }) => text ? `${from}: ${text}` : from).join("\n");
  return (item.kind === "check" && worktree?.checkAlert?.message) || "Open the worktree to see its setup.";
}

function describe({ title, detail, format, description, reason, questions }: Dialog): string {
  if (questions) return questions.map(({ question }) => question).join("\n");
  // The file's name says more than the first lines of its diff.
  return [title, reason, format === "diff" ? description ?? detail : detail].filter(Boolean).join("\n");
}

function actionsFor(dialog: Dialog, body: string): PushMessage["notification"]["actions"] {
  if (dialog.kind !== "permission") return [];
  const fits = body.length <= GLANCE.chars && body.split("\n").length <= GLANCE.lines;
  const isWhole = fits && !dialog.truncated && !dialog.reason && dialog.format !== "diff";
  const action = (intent: "allow" | "deny", title: string): { action: string; title: string }[] =>
    dialog.options.filter((option) => option.intent === intent).slice(0, 1).map(({ id }) => ({ action: id, title }));
  return [...isWhole ? action("allow", "Allow") : [], ...action("deny", "Deny")];
}

/** Never splits a character, and spells out those that would hide or reorder the text. */
function cut(text: string, maxChars: number): string {
  const chars = [...makeVisible(text.slice(0, 2 * maxChars + 2).toWellFormed())];
  return chars.length <= maxChars ? chars.join("") : `${chars.slice(0, maxChars - 1).join("")}…`;
}
