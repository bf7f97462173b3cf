// What an agent is told about files that were changed behind its back.

import type { TurnRecord, UndoRecord } from "../checkpoints/records.ts";

const LISTED_STEPS = 10;
const OPENING = "[Arboretum] Since your last turn, the user has changed this worktree:";

/** Of a worktree's `undos`, those that came after the conversation was last told. A new one knows no earlier files. */
export function noteAbout(undos: UndoRecord[], turns: TurnRecord[], conversationId: string | null): string | undefined {
  const ended = turns.filter(({ endedAt }) => endedAt !== null);
  const own = ended.filter(({ claudeSessionId }) => claudeSessionId === conversationId);
  const since = (own.findLast(({ wasTold }) => wasTold) ?? own[0] ?? ended.at(-1))?.startedAt ?? 0;
  const steps = undos.filter(({ at }) => at > since).slice(-LISTED_STEPS).map(({ summary, filesOnly, paths }) =>
    `- ${summary}${paths ? "" : filesOnly ? " (only the files, the commits stay)" : " (files and commits)"}`
  );
  if (steps.length === 0) return undefined;
  return [
    OPENING,
    ...steps,
    "Files may differ from what you remember, so read them again before you edit them.",
  ].join("\n");
}

/** Where no hook can carry the note, it is typed after the prompt, and the agent reports the two as one. */
export function withoutNote(prompt: string): string {
  return prompt.split(`\n\n${OPENING}`)[0]!;
}
