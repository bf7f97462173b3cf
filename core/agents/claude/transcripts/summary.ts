// What the history lists of a transcript, read from its two ends so that its size does not matter.

import { type Summary, TITLE_CHARS } from "../../../history/summary.ts";
import { entriesOf } from "./entries.ts";
import { readRecord } from "./records.ts";
import { type Fields, oneLine, text, timeOf } from "../../../history/records.ts";
import type { Transcript } from "../../../history/transcript.ts";

/** Of a prompt, this much is searchable. */
const PROMPT_CHARS = 1000;
/** How far from either end a prompt is looked for. */
const MAX_LINES = 500;
const MAX_BYTES = 32 * 1024 * 1024;
/** Claude Code repeats its titles as a transcript grows, and on exit, so the current ones are within this of the end. */
const TITLE_BYTES = 200 * 1024;

/** Undefined until some record names a directory: there is nothing to read or resume before that. */
export async function summarize(transcript: Transcript): Promise<Summary | undefined> {
  const head = await readHead(transcript);
  if (!head.cwd) return undefined;
  const tail = await readTail(transcript);
  return {
    ...head,
    customTitle: tail.customTitle || head.customTitle,
    aiTitle: tail.aiTitle || head.aiTitle,
    lastPrompt: tail.lastPrompt,
    gitBranch: tail.gitBranch,
    updatedAt: tail.updatedAt,
  };
}

function blank(): Summary {
  return {
    cwd: "",
    startedAt: 0,
    customTitle: "",
    aiTitle: "",
    firstPrompt: "",
    lastPrompt: "",
    gitBranch: "",
    updatedAt: 0,
  };
}

async function readHead(transcript: Transcript): Promise<Summary> {
  const head = blank();
  let lines = 0;
  for await (const line of transcript.linesFrom(0)) {
    const record = await readRecord(transcript, line, (kind) => !head.cwd || isTelling(kind)) ?? {};
    // Later records follow `cd`.
    if (!head.cwd) [head.cwd, head.startedAt] = [text(record.cwd), timeOf(record)];
    head.firstPrompt = promptOf(record);
    noteTitles(head, record);
    if (head.cwd && (head.firstPrompt || ++lines > MAX_LINES || line.end > MAX_BYTES)) break;
  }
  return head;
}

async function readTail(transcript: Transcript): Promise<Summary> {
  const tail = blank();
  // Claude Code's own note of the last prompt lags by several turns, so it is second best.
  let notedPrompt = "";
  let lines = 0;
  const wants = (kind: string): boolean =>
    kind === "user" ? !tail.lastPrompt : isTelling(kind) || (!tail.updatedAt && MESSAGES.includes(kind));
  for await (const line of transcript.linesBefore(transcript.size)) {
    const record = await readRecord(transcript, line, wants) ?? {};
    if (MESSAGES.includes(text(record.type))) tail.updatedAt ||= timeOf(record);
    tail.gitBranch ||= oneLine(text(record.gitBranch), PROMPT_CHARS);
    tail.lastPrompt ||= promptOf(record);
    notedPrompt ||= oneLine(text(record.lastPrompt), PROMPT_CHARS);
    noteTitles(tail, record);
    const bytes = transcript.size - line.start;
    if (bytes > TITLE_BYTES && (tail.lastPrompt || ++lines > MAX_LINES || bytes > MAX_BYTES)) break;
  }
  return { ...tail, lastPrompt: tail.lastPrompt || notedPrompt };
}

const MESSAGES = ["user", "assistant", "tool-result"];

function isTelling(kind: string): boolean {
  return ["user", "custom-title", "ai-title", "last-prompt"].includes(kind);
}

function noteTitles(summary: Summary, record: Fields): void {
  summary.customTitle ||= oneLine(text(record.customTitle), TITLE_CHARS);
  summary.aiTitle ||= oneLine(text(record.aiTitle), TITLE_CHARS);
}

function promptOf(record: Fields): string {
  const prompt = entriesOf(record).find((entry) => entry.kind === "prompt");
  return prompt ? oneLine(prompt.text, PROMPT_CHARS) : "";
}
