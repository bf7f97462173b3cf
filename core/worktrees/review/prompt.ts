// Review comments as one prompt for the agent.

import { type NewComment, placeOfAnchor } from "../../../protocol/changes.ts";
import { spellRawBytes } from "../../../protocol/raw_bytes.ts";

export function reviewPrompt(comments: NewComment[]): string {
  const sorted = comments.toSorted((a, b) => a.path.localeCompare(b.path) || a.line - b.line);
  const sections = sorted.map((it) => `${placeOfAnchor(it)}${remarkOn(it)}\n> ${it.quote.trim()}\n${it.text}`);
  return spellRawBytes(["Please address these review comments on your changes.", ...sections].join("\n\n"));
}

function remarkOn({ side, outdated }: NewComment): string {
  if (side === "old") return " (a line that was removed)";
  return outdated ? " (the quoted line has changed since this comment was written)" : "";
}
