// Transcripts for tests: those that the real Claude Code wrote, and made-up ones in the same shape.

import { appendFileSync, cpSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const RECORDED_DIR = fileURLToPath(new URL("../fixtures/transcripts", import.meta.url));

/** The recorded conversations, by what happens in each. */
export const RECORDED = {
  /** An edit, a refusal, a question, a subagent, a `cd`, a rename, an API error, and resumes from other folders. */
  long: "11111111-2222-4333-8444-555555555555",
  clearedAndCompacted: "bd052f60-3c4d-4a54-95dd-a0fcd588c711",
  /** By 2.1.175, which wrote the reply before its prompt. */
  outOfOrder: "d086baee-3664-411f-97c4-f14d5c8e7721",
  atPermission: "6bbbdc5d-5d14-4576-a0a3-fbc5ce7e5b20",
  unanswered: "bf09d609-c8e3-46ba-a9ed-1683a28b2f9d",
  /** These two share a folder. */
  inADashB: "c73deba7-b0f0-4e95-9e42-c0bd94f21879",
  inASlashB: "7fc2cde7-a894-4548-b7e4-e5683841f59f",
};

export function copyRecorded(claudeDir: string): void {
  cpSync(RECORDED_DIR, join(claudeDir, "projects"), { recursive: true });
}

let clock = Date.UTC(2026, 0, 1);

/** Appends records as Claude Code does. Each is later than any written before. */
export class TranscriptWriter {
  readonly path: string;
  gitBranch = "main";

  constructor(claudeDir: string, readonly cwd = "/home/dev/code/shop", readonly id: string = crypto.randomUUID()) {
    this.path = join(claudeDir, "projects", cwd.replace(/[^A-Za-z0-9]/g, "-"), `${id}.jsonl`);
  }

  raw(bytes: string | Uint8Array): this {
    mkdirSync(dirname(this.path), { recursive: true });
    appendFileSync(this.path, bytes);
    return this;
  }

  line(record: object): this {
    return this.raw(JSON.stringify(record) + "\n");
  }

  record(body: object): this {
    const { cwd, gitBranch, id: sessionId } = this;
    const stamp = { uuid: crypto.randomUUID(), timestamp: new Date(clock += 1000), cwd, sessionId, gitBranch };
    return this.line({ parentUuid: null, isSidechain: false, ...body, ...stamp });
  }

  title(aiTitle: string): this {
    return this.line({ type: "ai-title", aiTitle, sessionId: this.id });
  }

  prompt(content: unknown): this {
    return this.record({ type: "user", message: { role: "user", content } });
  }

  assistant(block: object, { id = `msg_${crypto.randomUUID()}`, output = 40 } = {}): this {
    const usage = { input_tokens: 100, cache_read_input_tokens: 9000, output_tokens: output };
    const message = { id, role: "assistant", model: "claude-opus-5-6", usage, content: [block] };
    return this.record({ message, type: "assistant" });
  }

  reply(text: string): this {
    return this.assistant({ type: "text", text });
  }

  call(id: string, name: string, input: object): this {
    return this.assistant({ type: "tool_use", id, name, input });
  }

  result(id: string, content: string, { isError = false, details = {} } = {}): this {
    const block = { tool_use_id: id, type: "tool_result", content, is_error: isError };
    return this.record({ type: "user", message: { role: "user", content: [block] }, toolUseResult: details });
  }

  /** "Prompt 1", "Reply 1" and so on. */
  turns(count: number): this {
    for (let turn = 1; turn <= count; turn++) this.prompt(`Prompt ${turn}`).reply(`Reply ${turn}`);
    return this;
  }
}
