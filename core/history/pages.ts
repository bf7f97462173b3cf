// Cuts a transcript into pages whose cost is bounded, however long the file or its lines.

import { type Entry, type EntryBody, inOrder, type Page } from "../../protocol/conversation.ts";
import { type Line, MAX_RECORD_BYTES, type Transcript } from "./transcript.ts";
import type { TranscriptReader } from "./transcript_reader.ts";

/** A few screens on a desk. */
const PAGE_ENTRIES = 80;
/** A page of huge lines ends early instead of taking long. */
const PAGE_BYTES = 12 * 1024 * 1024;
/** A tool's input is cut off at this depth, where nobody reads any more and long before the stack ends. */
const MAX_DEPTH = 32;

/** How many characters of an entry are kept. */
export interface Allowance {
  prose: number;
  /** Tool calls are folded, so a page carries little of them. */
  tool: number;
}

export const PREVIEW: Allowance = { prose: 32_000, tool: 4_000 };
export const EXPANDED: Allowance = { prose: 500_000, tool: 500_000 };
export const WHOLE: Allowance = { prose: Infinity, tool: Infinity };

export async function pageBefore(
  reader: TranscriptReader,
  transcript: Transcript,
  before: number,
  allowance: Allowance,
): Promise<Page> {
  const { entries, lines } = await collect(reader, transcript, transcript.linesBefore(before), allowance);
  return { entries, start: lines.at(-1)?.start ?? 0, end: lines[0]?.end ?? 0, more: false };
}

export async function pageAfter(
  reader: TranscriptReader,
  transcript: Transcript,
  after: number,
  allowance: Allowance,
): Promise<Page> {
  const { entries, lines, isFull } = await collect(reader, transcript, transcript.linesFrom(after), allowance);
  return { entries, start: after, end: lines.at(-1)?.end ?? after, more: isFull };
}

/** The pages before and from `entry`, which is kept as it is given. */
export async function pageAround(reader: TranscriptReader, transcript: Transcript, entry: Entry): Promise<Page> {
  const before = await pageBefore(reader, transcript, entry.offset, PREVIEW);
  const after = await pageAfter(reader, transcript, entry.offset, PREVIEW);
  const entries = [...before.entries, ...after.entries.map((it) => it.id === entry.id ? { ...entry, at: it.at } : it)];
  return { ...after, start: before.start, entries: inOrder(entries) };
}

export async function expandedEntry(
  reader: TranscriptReader,
  transcript: Transcript,
  entryId: string,
): Promise<Entry | undefined> {
  const line = await lineOfEntry(transcript, entryId);
  return line && (await entriesAt(reader, transcript, line, EXPANDED)).find(({ id }) => id === entryId);
}

export async function lineOfEntry(transcript: Transcript, entryId: string): Promise<Line | undefined> {
  const offset = /^\d+-\d+$/.test(entryId) ? parseInt(entryId) : transcript.size;
  const { done, value } = await transcript.linesFrom(offset).next();
  return done ? undefined : value;
}

export async function entriesAt(
  reader: TranscriptReader,
  transcript: Transcript,
  line: Line,
  allowance: Allowance,
): Promise<Entry[]> {
  const content = await reader.readLine(transcript, line, allowance.prose);
  const { bodies, uuid, at } = content ?? { bodies: tooLong(line), uuid: "", at: 0 };
  return bodies.map((body, index) => ({
    ...clip(body, allowance),
    id: `${line.start}-${index}`,
    uuid,
    offset: line.start,
    at,
  }));
}

async function collect(
  reader: TranscriptReader,
  transcript: Transcript,
  source: AsyncIterable<Line>,
  allowance: Allowance,
): Promise<{ entries: Entry[]; lines: Line[]; isFull: boolean }> {
  const entries: Entry[] = [];
  const lines: Line[] = [];
  let bytes = 0;
  let isFull = false;
  for await (const line of source) {
    // Only the first line and the latest are of use.
    lines[Math.min(lines.length, 1)] = line;
    for (const entry of await entriesAt(reader, transcript, line, allowance)) entries.push(entry);
    bytes += line.end - line.start;
    isFull = entries.length >= PAGE_ENTRIES || bytes >= PAGE_BYTES;
    if (isFull) break;
  }
  return { entries: inOrder(dated(entries)), lines, isFull };
}

/** An entry without a time of its own takes its neighbour's, and so keeps its place. */
function dated(entries: Entry[]): Entry[] {
  let at = entries.find((entry) => entry.at > 0)?.at ?? 0;
  return entries.map((entry) => ({ ...entry, at: at = entry.at || at }));
}

function tooLong({ start, end }: Line): EntryBody[] {
  if (end - start <= MAX_RECORD_BYTES) return [];
  return [{ kind: "notice", text: `A record of ${Math.round((end - start) / 1e6)} MB is too large to show` }];
}

function clip(body: EntryBody, allowance: Allowance): EntryBody & { clipped: boolean } {
  if (allowance === WHOLE) return { ...body, clipped: false };
  let left = body.kind === "call" || body.kind === "result" ? allowance.tool : allowance.prose;
  let clipped = false;
  const cut = <T>(value: T, depth = 0): T => {
    if (typeof value === "string") {
      const kept = value.length > left ? structuredClone(value.slice(0, left).toWellFormed()) : value;
      left -= kept.length;
      clipped ||= kept.length < value.length;
      return kept as T;
    }
    if (typeof value !== "object" || value === null) return value;
    const members: [string, unknown][] = [];
    for (const [key, member] of Object.entries(value)) {
      if (left <= key.length || depth === MAX_DEPTH) clipped = true;
      else {
        left -= key.length;
        members.push([key, cut(member, depth + 1)]);
      }
    }
    return (Array.isArray(value) ? members.map(([, member]) => member) : Object.fromEntries(members)) as T;
  };

  // An edit's diff holds its whole input but for the path.
  const content = body.kind === "call"
    ? { input: cut(body.diff ? { file_path: body.input.file_path } : body.input) }
    : { text: cut(body.text) };
  const diff = "diff" in body ? { diff: cut(body.diff) } : {};
  return { ...body, ...content, ...diff, clipped };
}
