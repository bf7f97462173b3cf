// The captured screens of Claude Code, and how each should be read.

import type { Grid } from "../../core/agents/claude/screen/layout.ts";

export interface Capture {
  file: string;
  cols: number;
  status?: string;
  report?: string;
  activity: string;
  dialog?: { kind: string; question: string | null; options: string[] };
}

const read = (file: string) => Deno.readTextFileSync(new URL(`../fixtures/screens/${file}`, import.meta.url));

export const CAPTURES: Capture[] = JSON.parse(read("index.json"));

export function gridOf(lines: string[], cols: number): Grid {
  return { lines, undimmed: lines, cols };
}

/** `file` is such as `bash-80x24.txt`. */
export function captured(file: string): Grid {
  return gridOf(read(file).replace(/\n$/, "").split("\n"), Number(file.match(/-(\d+)x\d+\.txt$/)![1]));
}
