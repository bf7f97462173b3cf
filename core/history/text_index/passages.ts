// The text of a transcript's line that a search looks through, and the part of it that a result shows.

import type { Entry } from "../../../protocol/conversation.ts";
import type { Match } from "../../../protocol/history.ts";
import { findTerms } from "../../../protocol/search.ts";
import { entriesAt, EXPANDED } from "../pages.ts";
import { type Line, Transcript } from "../transcript.ts";
import type { TranscriptFile } from "../transcript_file.ts";
import type { TranscriptReader } from "../transcript_reader.ts";

/** Little enough that the match is on the first two lines of a phone. */
const CHARS_BEFORE = 40;
const CHARS_FROM = 140;
/** After this many occurrences in one passage, the best so far will do. */
const MAX_OCCURRENCES = 50;

export interface Passage {
  entryId: string;
  isTool: boolean;
  text: string;
}

/** What a subagent said and ran counts as part of its result, which is where the conversation shows it. */
export async function passagesAt(
  reader: TranscriptReader,
  file: TranscriptFile,
  transcript: Transcript,
  line: Line,
): Promise<Passage[]> {
  const passages: Passage[] = [];
  for (const entry of await entriesAt(reader, transcript, line, EXPANDED)) {
    const subagent = entry.kind === "result" && entry.agentId && await reader.findSubagent(file, entry.agentId);
    const isTool = entry.kind === "call" || entry.kind === "result";
    for (const text of [textOf(entry), ...subagent ? await textsIn(reader, subagent) : []]) {
      passages.push({ entryId: entry.id, isTool, text });
    }
  }
  return passages;
}

/** The place where most of `terms` stand close together. */
export function bestMatch(passages: Passage[], terms: string[]): Match | null {
  let best: { passage: Passage; start: number; terms: number } | undefined;
  for (const passage of passages) {
    const latest = new Map<string, number>();
    for (const { term, span: [start, end] } of findTerms(passage.text, terms).take(MAX_OCCURRENCES)) {
      const near = [...latest.set(term, start).values()].filter((at) => at === start || end - at <= CHARS_FROM);
      if (near.length > (best?.terms ?? 0)) best = { passage, start: Math.min(...near), terms: near.length };
      if (best?.terms === terms.length) return matchAt(best.passage, best.start);
    }
  }
  return best ? matchAt(best.passage, best.start) : null;
}

function matchAt({ entryId, text }: Passage, start: number): Match {
  const [from, to] = [Math.max(0, start - CHARS_BEFORE), start + CHARS_FROM];
  const before = from > 0 ? `…${text.slice(from, start).replace(/^\S{0,15}\s+/, "")}` : text.slice(0, start);
  const snippet = before + text.slice(start, to) + (to < text.length ? "…" : "");
  return { entryId, snippet: snippet.replace(/\s+/g, " ").replace(/\p{Surrogate}/gu, "").trim() };
}

async function textsIn(reader: TranscriptReader, { path }: TranscriptFile): Promise<string[]> {
  using transcript = await Transcript.open(path);
  const texts: string[] = [];
  for await (const line of transcript.linesFrom(0)) {
    texts.push(...(await entriesAt(reader, transcript, line, EXPANDED)).map(textOf));
  }
  return texts;
}

function textOf(entry: Entry): string {
  return entry.kind === "call" ? [...stringsIn(entry.input), entry.diff ?? ""].join("\n") : entry.text;
}

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}
