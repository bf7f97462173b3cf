// Claude Code's transcripts, as History reads them and as a running session's driver does.

import type { Entry } from "../../../../protocol/conversation.ts";
import { pageBefore, WHOLE } from "../../../history/pages.ts";
import { count, fields, text, timeOf } from "../../../history/records.ts";
import { type Line, MAX_RECORD_BYTES, Transcript } from "../../../history/transcript.ts";
import { fileAt, type TranscriptFile } from "../../../history/transcript_file.ts";
import type { LineContent, StoredImage, TallyCounter, TranscriptReader } from "../../../history/transcript_reader.ts";
import { titleOf } from "../../../history/summary.ts";
import type { ToolCall } from "../dialogs/tool_call.ts";
import { entriesOf, isReadable } from "./entries.ts";
import { allTranscripts, findSubagent, findTranscript, metaOf, subagentsOf } from "./files.ts";
import { blocksOf, readRecord } from "./records.ts";
import { summarize } from "./summary.ts";
import { UsageCounter } from "./tally.ts";

/** A subagent that waits for an answer is among those that wrote last. */
const RECENT_SUBAGENTS = 16;
/** Every prompt and every exit notes the permission mode, so it is within this of the end or not there at all. */
const MODE_WITHIN_BYTES = 32 * 1024 * 1024;

export class ClaudeTranscripts implements TranscriptReader {
  readonly findSubagent: TranscriptReader["findSubagent"] = findSubagent;
  readonly summarize: TranscriptReader["summarize"] = summarize;
  readonly #configDirs: () => string[];
  /** Finding a transcript takes a stat for each project, and a live one is read many times a turn. */
  readonly #knownPaths = new Map<string, string>();

  constructor(configDirs: () => string[]) {
    this.#configDirs = configDirs;
  }

  /** A file's name does not mark it as Claude's, so this reader goes last among several. */
  agentOf(): string {
    return "claude";
  }

  all(): Promise<Map<string, TranscriptFile>> {
    return allTranscripts(this.#configDirs());
  }

  async find(conversationId: string): Promise<TranscriptFile | undefined> {
    const known = this.#knownPaths.get(conversationId);
    const file = (known ? fileAt(known) : undefined) ?? await findTranscript(this.#configDirs(), conversationId);
    if (file) this.#knownPaths.set(conversationId, file.path);
    return file;
  }

  async readLine(transcript: Transcript, line: Line, chars: number): Promise<LineContent | undefined> {
    const record = await readRecord(transcript, line, isReadable, chars);
    return record && { uuid: text(record.uuid), at: timeOf(record), bodies: entriesOf(record) };
  }

  async readImage(transcript: Transcript, line: Line, index: number): Promise<StoredImage | undefined> {
    const record = await readRecord(transcript, line, (kind) => kind === "user", MAX_RECORD_BYTES);
    const blocks = blocksOf(fields(record?.message).content ?? fields(record?.attachment).prompt);
    const { media_type, data } = fields(blocks.filter(({ type }) => type === "image")[index]?.source);
    return data ? { mediaType: text(media_type), base64: text(data) } : undefined;
  }

  startTally(): TallyCounter {
    return new UsageCounter();
  }

  /** Undefined while the conversation has no transcript that could be resumed. */
  async title(conversationId: string): Promise<string | null | undefined> {
    const summary = await reading(await this.find(conversationId), summarize);
    return summary && titleOf(summary);
  }

  /** From the latest prompt or interruption on, as far as the last page holds it. */
  async latestTurn(conversationId: string): Promise<Entry[]> {
    return this.#latestTurnIn(await this.find(conversationId));
  }

  /** The calls of the current turn that have no result yet, subagents' included. */
  async pendingCalls(conversationId: string): Promise<ToolCall[]> {
    const main = await this.find(conversationId);
    const files = main ? [main, ...(await subagentsOf(main)).slice(0, RECENT_SUBAGENTS)] : [];
    const pending: ToolCall[] = [];
    for (const file of files) {
      const turn = await this.#latestTurnIn(file);
      const answered = new Set(turn.map((entry) => entry.kind === "result" && entry.callId));
      const calls = turn.filter((entry) => entry.kind === "call").filter(({ callId }) => !answered.has(callId));
      const caller = file === main ? {} : { subagent: text((await metaOf(file)).agentType) || "unnamed" };
      pending.push(...calls.map(({ callId, name, input }) => ({ id: callId, name, input, ...caller })));
    }
    return pending;
  }

  async lastPermissionMode(conversationId: string): Promise<string | undefined> {
    return reading(await this.find(conversationId), async (transcript) => {
      for await (const line of transcript.linesBefore(transcript.size)) {
        const record = await readRecord(transcript, line, (kind) => kind === "user" || kind === "permission-mode");
        const mode = text(record?.permissionMode);
        if (mode || transcript.size - line.start > MODE_WITHIN_BYTES) return mode || undefined;
      }
    });
  }

  /**
   * When the usage limit resets, if the last reply is the error for one that was hit after `since`. Null for a limit
   * that is not the whole subscription's, such as one model's.
   */
  async limitReset(conversationId: string, since: number): Promise<number | null | undefined> {
    return reading(await this.find(conversationId), async (transcript) => {
      for await (const line of transcript.linesBefore(transcript.size)) {
        const record = await readRecord(transcript, line, (kind) => kind === "assistant");
        if (record?.type !== "assistant") continue;
        const { status, rateLimitType, resetsAt } = fields(record.quotaLimits);
        // Releases such as 2.1.286 give the quota, but do not name the error.
        const isLimit = record.apiError === "usage_limit_reached" ||
          (record.isApiErrorMessage && status === "rejected");
        if (!isLimit || timeOf(record) < since) return undefined;
        const isShared = ["five_hour", "seven_day", ""].includes(text(rateLimitType));
        return (isShared && count(resetsAt) * 1000) || null;
      }
    });
  }

  async #latestTurnIn(file: TranscriptFile | undefined): Promise<Entry[]> {
    const { entries = [] } = await reading(file, (it) => pageBefore(this, it, it.size, WHOLE)) ?? {};
    return entries.slice(
      Math.max(0, entries.findLastIndex(({ kind }) => kind === "prompt" || kind === "interruption")),
    );
  }
}

/** A file that is missing or cannot be read tells nothing. */
async function reading<T>(
  file: TranscriptFile | undefined,
  read: (transcript: Transcript) => Promise<T>,
): Promise<T | undefined> {
  if (!file) return undefined;
  try {
    using transcript = await Transcript.open(file.path);
    return await read(transcript);
  } catch {
    return undefined;
  }
}
