// Trouble that only Claude's screen tells of: a request that is being retried, and a prompt that a hook has blocked.

import type { Retrying } from "../../../../protocol/sessions.ts";
import { findInputBox, type Grid, unwrap } from "./layout.ts";

/** It stands on the spinner's line or, in some versions, below the prompt. A reply's own text starts as neither does. */
const RETRY = /^(?:[·✢*✳✶✻✽]|⎿)\s+(?:(.*?)[ ·]+)?retrying in [^·]+· attempt (\d+)\/(\d+)/i;
const BLOCKED = /^\S UserPromptSubmit operation blocked by hook:\s*([^]*?)\s*Original prompt:/;

export function readRetry(grid: Grid): Retrying | undefined {
  const paragraphs = latestItem(grid).join("\n").split(/\n(?=\S| {2}⎿)|\n\n/)
    .filter((paragraph) => /^\n*(\S| {2}⎿)/.test(paragraph));
  const texts = paragraphs.map((paragraph) => unwrap(paragraph.split("\n"), grid.cols).replace(/\s+/g, " ").trim());
  const [found, error = "", attempt, maxAttempts] = texts.map((text) => text.match(RETRY)).findLast(Boolean) ?? [];
  return found ? { error, attempt: Number(attempt), maxAttempts: Number(maxAttempts) } : undefined;
}

/** The hook's reason, if the last thing that happened is that it blocked a prompt. */
export function readBlockedPrompt(grid: Grid): string | undefined {
  return latestItem(grid).join("\n").match(BLOCKED)?.[1]?.replace(/\s+/g, " ");
}

/** The lines from the last prompt, reply or notice down to the input box. */
function latestItem(grid: Grid): string[] {
  const above = grid.lines.slice(0, Math.max(0, findInputBox(grid)?.top ?? 0)).map((line) => line.trimEnd());
  return above.slice(Math.max(0, above.findLastIndex((line) => /^[❯●⏺∷] /.test(line))));
}
