// A `History` in this process, over a sandbox's transcripts.

import { ClaudeTranscripts } from "../../core/agents/claude/transcripts/reader.ts";
import { History } from "../../core/history/history.ts";
import { RemovalLog } from "../../core/worktrees/trash/removal_log.ts";
import type { Entry } from "../../protocol/conversation.ts";
import { Sandbox } from "./sandbox.ts";
import { copyRecorded, TranscriptWriter } from "./transcripts.ts";

export async function openHistory({ recorded = false } = {}) {
  const sandbox = new Sandbox();
  if (recorded) copyRecorded(sandbox.claudeDir);
  const context = await sandbox.context();
  const transcripts = new ClaudeTranscripts(() => [sandbox.claudeDir]);
  const directories = new RemovalLog(context.store);
  const world = {
    context,
    transcripts,
    history: History.open(context, transcripts, directories),
    write: (cwd?: string, id?: string) => new TranscriptWriter(sandbox.claudeDir, cwd, id),
    async restart(meanwhile = () => {}) {
      await world.history[Symbol.asyncDispose]();
      meanwhile();
      world.history = History.open(context, transcripts, directories);
    },
    async list(q?: string, cursor?: string) {
      await world.history.refresh();
      return world.history.list({ q, cursor }, { isLive: () => false });
    },
    async page(claudeSessionId: string, request?: { before?: number; after?: number }) {
      return (await world.history.conversations.page({ claudeSessionId }, request))!;
    },
    tally: (claudeSessionId: string) => world.history.conversations.tally({ claudeSessionId }),
    [Symbol.asyncDispose]: () => sandbox.disposeAsync(),
  };
  sandbox.defer(() => world.history[Symbol.asyncDispose]());
  return world;
}

/** One line an entry. */
export function outline(entries: Entry[]): string[] {
  return entries.map((entry) => {
    if (entry.kind === "call") return `${entry.name} ${entry.summary}`;
    return entry.kind === "result" ? entry.outcome : `${entry.kind}: ${entry.text}`;
  });
}
