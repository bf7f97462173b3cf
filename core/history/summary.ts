// What the list of conversations holds of each.

import { oneLine } from "./records.ts";

export const TITLE_CHARS = 120;

export interface Summary {
  cwd: string;
  /** A time at which it was in `cwd`, or 0. */
  startedAt: number;
  customTitle: string;
  aiTitle: string;
  firstPrompt: string;
  lastPrompt: string;
  gitBranch: string;
  /** The time of the latest message, or 0. The file's own time moves when a conversation is merely opened. */
  updatedAt: number;
}

export function titleOf({ customTitle, aiTitle, firstPrompt }: Summary): string | null {
  return customTitle || aiTitle || oneLine(firstPrompt, TITLE_CHARS) || null;
}
