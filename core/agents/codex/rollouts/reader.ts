// Codex's rollouts, as History reads them.

import { join } from "node:path";
import { fields, oneLine, parseRecord, text } from "../../../history/records.ts";
import { type Summary, TITLE_CHARS } from "../../../history/summary.ts";
import type { Line, Transcript } from "../../../history/transcript.ts";
import { fileAt, isSameFile, type TranscriptFile } from "../../../history/transcript_file.ts";
import type { LineContent, TallyCounter, TranscriptReader } from "../../../history/transcript_reader.ts";
import { entriesOf, ENTRY_KINDS } from "./entries.ts";
import { allRollouts, findRollout, idOfRollout } from "./files.ts";
import { promptIn, readRecord, type RolloutRecord } from "./records.ts";
import { TokenCounter } from "./tally.ts";

const PROMPT_CHARS = 300;
/** A prompt is looked for within this much of either end of a file. */
const SEARCHED_BYTES = 4 * 1024 * 1024;

export class CodexTranscripts implements TranscriptReader {
  /** Absent for a reader that is only handed files. */
  readonly #home: string | undefined;
  #names: { file?: TranscriptFile; byId: Promise<Map<string, string>> } = { byId: Promise.resolve(new Map()) };

  constructor(codexHome?: string) {
    this.#home = codexHome;
  }

  agentOf(path: string): string | undefined {
    return idOfRollout(path) && "codex";
  }

  async all(): Promise<Map<string, TranscriptFile>> {
    return this.#home ? await allRollouts(this.#home) : new Map();
  }

  async find(conversationId: string): Promise<TranscriptFile | undefined> {
    const path = this.#home && await findRollout(this.#home, conversationId);
    return path && idOfRollout(path) === conversationId ? fileAt(path) : undefined;
  }

  /** A subagent has a rollout of its own, which no entry leads to. */
  findSubagent(): Promise<undefined> {
    return Promise.resolve(undefined);
  }

  async summarize(transcript: Transcript): Promise<Summary | undefined> {
    const { value: firstLine } = await transcript.linesFrom(0).next();
    const meta = firstLine && await readRecord(transcript, firstLine, ["session_meta"]);
    // The source of a subagent's rollout is an object that names its parent.
    if (!meta || !text(meta.payload.cwd) || typeof meta.payload.source === "object") return undefined;
    const first = await findPrompt(transcript, transcript.linesFrom(0));
    if (!first.prompt) return undefined;
    const last = await findPrompt(transcript, transcript.linesBefore(transcript.size));
    return {
      cwd: text(meta.payload.cwd),
      startedAt: meta.at,
      customTitle: "",
      aiTitle: await this.nameOf(idOfRollout(transcript.path) ?? "") ?? "",
      firstPrompt: first.prompt,
      lastPrompt: last.prompt ?? "",
      gitBranch: text(fields(meta.payload.git).branch),
      updatedAt: last.firstAt,
    };
  }

  async readLine(transcript: Transcript, line: Line, chars: number): Promise<LineContent | undefined> {
    const record = await readRecord(transcript, line, ENTRY_KINDS, chars);
    return record && { uuid: uuidOf(record), at: record.at, bodies: entriesOf(record) };
  }

  startTally(): TallyCounter {
    return new TokenCounter();
  }

  /** The name that the user or Codex last gave the conversation. */
  async nameOf(conversationId: string): Promise<string | undefined> {
    const file = this.#home ? fileAt(join(this.#home, "session_index.jsonl")) : undefined;
    if (file && !isSameFile(file, this.#names.file)) this.#names = { file, byId: readNames(file.path) };
    return (await this.#names.byId).get(conversationId) || undefined;
  }
}

/** `firstAt` is the time of the first item that was passed on the way. */
async function findPrompt(
  transcript: Transcript,
  lines: AsyncIterable<Line>,
): Promise<{ prompt?: string; firstAt: number }> {
  let [firstAt, bytes] = [0, 0];
  for await (const line of lines) {
    const record = await readRecord(transcript, line, ["item_completed"]);
    firstAt ||= record?.at ?? 0;
    const prompt = record && promptIn(record);
    if (prompt !== undefined) return { prompt: oneLine(prompt, PROMPT_CHARS) || "[Image]", firstAt };
    if ((bytes += line.end - line.start) > SEARCHED_BYTES) break;
  }
  return { firstAt };
}

function uuidOf({ payload }: RolloutRecord): string {
  return text(fields(payload.item).id) || text(payload.turn_id);
}

async function readNames(path: string): Promise<Map<string, string>> {
  const records = (await Deno.readTextFile(path).catch(() => "")).split("\n").map(parseRecord);
  return new Map(records.map((it) => [text(it?.id), oneLine(text(it?.thread_name), TITLE_CHARS)]));
}
