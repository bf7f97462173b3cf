// Which permission requests read the same, so that the user who has read one has read them all.

import type { SessionSummary } from "./sessions.ts";

/** The other sessions that ask exactly what `session` asks. */
export function askingTheSame(session: SessionSummary, sessions: SessionSummary[]): SessionSummary[] {
  const shown = shownOf(session);
  return shown ? sessions.filter((other) => other.id !== session.id && shownOf(other) === shown) : [];
}

/** All that a card shows. Like the card, it names an edited file from the session's own directory. */
function shownOf({ dialog, cwd }: SessionSummary): string | undefined {
  const intents = dialog?.options.map(({ intent }) => intent) ?? [];
  if (dialog?.kind !== "permission" || dialog.truncated || !intents.includes("allow") || !intents.includes("deny")) {
    return;
  }
  const { title, format, reason, subagent, description = "", detail, options } = dialog;
  const isDiff = format === "diff";
  const about = isDiff && description.startsWith(`${cwd}/`) ? description.slice(cwd.length + 1) : description;
  const body = isDiff ? detail.replace(/^--- .*\n\+\+\+ .*\n/, "") : detail;
  // An offer of lasting access names each session's own directory, and is never taken for several at once.
  const offers = options.map(({ intent, label }) => [intent, label.split(cwd)]);
  return JSON.stringify([title, format, reason, subagent, about, body, offers]);
}
