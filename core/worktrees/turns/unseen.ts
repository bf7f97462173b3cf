// What can still be learned about turns that were not seen as they happened.

import { type Entry, inOrder, type Page } from "../../../protocol/conversation.ts";
import type { Checkpoints } from "../checkpoints/checkpoints.ts";

/** A prompt that lies further back in its transcript is not looked for. */
const MAX_PAGES = 50;

export interface Transcripts {
  page(ref: { claudeSessionId: string }, request: { before?: number }): Promise<Page | undefined>;
}

export interface TranscriptTurn {
  prompt: string;
  /** A slash command or a shell command, to which the model did not reply. */
  isLocal: boolean;
  startedAt: number;
  endedAt: number;
}

/** The checkpoint that was the latest at the time `at`. It stands in for one that nobody was there to make. */
export function checkpointBefore(checkpoints: Checkpoints, worktreeId: string, at: number): string | undefined {
  const turn = checkpoints.turnsOf(worktreeId).findLast(({ after, endedAt }) => after && endedAt && endedAt <= at);
  const undo = checkpoints.undosOf(worktreeId).findLast((undo) => undo.at <= at);
  return undo && undo.at > (turn?.endedAt ?? 0) ? undo.target : turn?.after ?? undefined;
}

export async function transcriptTurns(
  transcripts: Transcripts,
  claudeSessionId: string,
  { since, until }: { since: number; until: number },
): Promise<TranscriptTurn[]> {
  const entries: Entry[] = [];
  let before: number | undefined;
  for (let pages = 0; pages < MAX_PAGES && before !== 0 && !entries.some(({ at }) => at <= since); pages++) {
    const page = await transcripts.page({ claudeSessionId }, { before });
    entries.push(...page?.entries ?? []);
    before = page?.start ?? 0;
  }
  return turnsIn(inOrder(entries).filter(({ at }) => at > since && at <= until));
}

function turnsIn(entries: Entry[]): TranscriptTurn[] {
  const turns: TranscriptTurn[] = [];
  let isMidTurn = false;
  for (const entry of entries.filter(({ kind }) => kind !== "notice")) {
    const current = turns.at(-1);
    if ((entry.kind === "prompt" || entry.kind === "command") && !isMidTurn) {
      turns.push({ prompt: entry.text, isLocal: entry.kind === "command", startedAt: entry.at, endedAt: entry.at });
    } else if (current) {
      current.endedAt = entry.at;
      current.isLocal &&= entry.kind === "output";
    }
    isMidTurn = entry.kind === "call" || (entry.kind === "result" && entry.outcome !== "declined");
  }
  return turns;
}
