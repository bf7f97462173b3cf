// A removed line is numbered in the base's file, which the agent never edits. What can change is the edit that removed it.

import { createHash } from "node:crypto";
import type { Anchor } from "../../../protocol/changes.ts";
import { diffLines } from "../../git/patch.ts";
import type { Inspection } from "../worktrees.ts";
import { filesOf } from "./changed_files.ts";

/** Differs once the line is back, or the lines that took its place have changed. */
export async function digestOfRemoval({ tracker, reading }: Inspection, { path, line }: Anchor): Promise<string> {
  const file = filesOf(reading).find((it) => it.path === path && it.content === "text");
  const diff = file ? await diffLines(tracker.state.scratch.diffGit, file, { contextLines: 0 }) : [];
  const at = diff.findIndex(({ old }) => old === line);
  const start = diff.findLastIndex(({ kind }, index) => index < at && kind === "hunk");
  const end = diff.findIndex(({ kind }, index) => index > at && kind === "hunk");
  const edit = at < 0 ? [] : diff.slice(start + 1, end < 0 ? undefined : end).map(({ kind, text }) => [kind, text]);
  return createHash("sha256").update(JSON.stringify(edit)).digest("base64url").slice(0, 12);
}
