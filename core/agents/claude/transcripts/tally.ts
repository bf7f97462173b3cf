// Counts a transcript's tokens, and follows its to-do list.

import { NO_TOKENS, type Tally } from "../../../../protocol/conversation.ts";
import { count, type Fields, fields, text, timeOf } from "../../../history/records.ts";
import type { Line, Transcript } from "../../../history/transcript.ts";
import type { TallyCounter } from "../../../history/transcript_reader.ts";
import { blocksOf, readRecord } from "./records.ts";
import { TodoList } from "./todos.ts";

export class UsageCounter implements TallyCounter {
  readonly #todos = new TodoList();
  readonly #tokens = { ...NO_TOKENS };
  /** A message is written once for each of its blocks, with its usage so far. Only the output grows between them. */
  readonly #outputByMessage = new Map<string, number>();
  #model: string | null = null;
  #context = { tokens: 0, at: 0 };

  get tally(): Tally {
    const tokens = { ...this.#tokens };
    return { model: this.#model, contextTokens: this.#context.tokens, tokens, todos: this.#todos.items };
  }

  async count(transcript: Transcript, line: Line): Promise<void> {
    const wants = (kind: string): boolean =>
      kind === "assistant" || kind === "system" || (kind === "tool-result" && this.#todos.awaitsResults);
    const record = await readRecord(transcript, line, wants) ?? {};
    const message = fields(record.message);
    if (record.type === "assistant" && message.model !== "<synthetic>") this.#addUsage(message, timeOf(record), line);
    if (record.subtype === "compact_boundary") {
      this.#context = { tokens: count(fields(record.compactMetadata).postTokens), at: timeOf(record) };
    }
    for (const block of blocksOf(message.content)) {
      if (block.type === "tool_use") this.#todos.called(block);
      if (block.type === "tool_result") this.#todos.answered(block, fields(record.toolUseResult));
    }
  }

  #addUsage(message: Fields, at: number, line: Line): void {
    const usage = fields(message.usage);
    const id = text(message.id) || `at-${line.start}`;
    const counted = this.#outputByMessage.get(id);
    const output = Math.max(count(usage.output_tokens), counted ?? 0);
    this.#outputByMessage.set(id, output);
    this.#tokens.output += output - (counted ?? 0);
    if (counted !== undefined) return;

    const input = count(usage.input_tokens);
    const cacheRead = count(usage.cache_read_input_tokens);
    const cacheWrite = count(usage.cache_creation_input_tokens);
    this.#tokens.input += input;
    this.#tokens.cacheRead += cacheRead;
    this.#tokens.cacheWrite += cacheWrite;
    if (at < this.#context.at) return;
    this.#context = { tokens: input + cacheRead + cacheWrite, at };
    this.#model = text(message.model) || this.#model;
  }
}
