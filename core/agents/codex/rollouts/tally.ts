// Counts a rollout's tokens. Codex keeps the running totals itself.

import { NO_TOKENS, type Tally } from "../../../../protocol/conversation.ts";
import { count, fields, text } from "../../../history/records.ts";
import type { Line, Transcript } from "../../../history/transcript.ts";
import type { TallyCounter } from "../../../history/transcript_reader.ts";
import { readRecord } from "./records.ts";

export class TokenCounter implements TallyCounter {
  tally: Tally = { model: null, contextTokens: 0, tokens: NO_TOKENS, todos: [] };

  async count(transcript: Transcript, line: Line): Promise<void> {
    const { payload } = await readRecord(transcript, line, ["turn_context", "token_count"]) ?? {};
    if (payload?.model) this.tally = { ...this.tally, model: text(payload.model) };
    if (!payload?.info) return;
    const { total_token_usage, last_token_usage } = fields(payload.info);
    const total = fields(total_token_usage);
    const [cacheRead, cacheWrite] = [count(total.cached_input_tokens), count(total.cache_write_input_tokens)];
    const input = count(count(total.input_tokens) - cacheRead - cacheWrite);
    const tokens = { input, output: count(total.output_tokens), cacheRead, cacheWrite };
    this.tally = { ...this.tally, tokens, contextTokens: count(fields(last_token_usage).input_tokens) };
  }
}
