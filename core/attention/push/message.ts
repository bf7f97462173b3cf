// The words and buttons of a notification.

import type { Dialog } from "../../../protocol/dialogs.ts";
import type { News, NewsKind, PushMessage } from "../../../protocol/push.ts";
import type { SessionSummary } from "../../../protocol/sessions.ts";
import { lastWords } from "../../../protocol/standing.ts";
import { makeVisible } from "../../../protocol/visible.ts";

/** At four bytes each, these two leave room for the rest within the 3,993 bytes of a push. */
const MAX_PLACE_CHARS = 120;
const MAX_BODY_CHARS = 560;
/** A system shows only the start of a longer body, and what the user cannot see they must not allow. */
const GLANCE = { chars: 200, lines: 4 };

const HAPPENED: Record<NewsKind, string> = {
  waiting: "needs you",
  finished: "finished",
  error: "stopped on an error",
  died: "died",
};

export interface Subject {
  session: SessionSummary;
  news: News;
  /** Such as "shop / fix-cart". */
  place: string;
}

export interface Reader {
  origin: string;
  details: boolean;
  /** How many sessions need them. */
  waiting: number;
}

export function headline({ session, news, place }: Subject): string {
  const isLimit = news.kind === "error" && session.outcome?.kind === "limit";
  return `${cut(place, MAX_PLACE_CHARS)} ${isLimit ? "hit a limit" : HAPPENED[news.kind]}`;
}

export function messageAbout(subject: Subject, { origin, details, waiting }: Reader): PushMessage {
  const { session, news } = subject;
  const dialog = news.kind === "waiting" ? session.dialog : null;
  const body = cut(dialog ? describe(dialog) : lastWords(session), MAX_BODY_CHARS);
  const words = details
    ? { title: headline(subject), body, actions: dialog ? actionsFor(dialog, body) : [] }
    : { title: headline({ ...subject, place: "A session" }), body: "Open Arboretum for the details.", actions: [] };
  const data = { key: news.key, sessionId: session.id, dialogId: dialog?.id };
  const notification = { ...words, navigate: `${origin}/sessions/${session.id}`, tag: session.id, data };
  return { web_push: 8030, notification, app_badge: waiting };
}

export function testMessage({ origin, waiting }: Omit<Reader, "details">): PushMessage {
  const words = { title: "A test from Arboretum", body: "Notifications reach this device.", actions: [] };
  const notification = { ...words, navigate: `${origin}/settings#notifications`, tag: "test", data: {} };
  return { web_push: 8030, notification, app_badge: waiting };
}

function describe({ title, detail, format, description, questions }: Dialog): string {
  if (questions) return questions.map(({ question }) => question).join("\n");
  // The file's name says more than the first lines of its diff.
  return `${title}\n${format === "diff" ? description ?? detail : detail}`;
}

function actionsFor(dialog: Dialog, body: string): PushMessage["notification"]["actions"] {
  if (dialog.kind !== "permission") return [];
  const fits = body.length <= GLANCE.chars && body.split("\n").length <= GLANCE.lines;
  const isWhole = fits && !dialog.truncated && dialog.format !== "diff";
  const action = (intent: "allow" | "deny", title: string): { action: string; title: string }[] =>
    dialog.options.filter((option) => option.intent === intent).slice(0, 1).map(({ id }) => ({ action: id, title }));
  return [...isWhole ? action("allow", "Allow") : [], ...action("deny", "Deny")];
}

/** Never splits a character, and spells out those that would hide or reorder the text. */
function cut(text: string, maxChars: number): string {
  const chars = [...makeVisible(text.slice(0, 2 * maxChars + 2).toWellFormed())];
  return chars.length <= maxChars ? chars.join("") : `${chars.slice(0, maxChars - 1).join("")}…`;
}
