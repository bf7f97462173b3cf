// Codex's input box, and the state that Codex reports to its terminal.

import type { Screen } from "../../../terminal/shim/protocol.ts";

export interface Report {
  /** `idle` is also what a Codex that has reported nothing yet is. */
  state: "working" | "blocked" | "done" | "error" | "idle";
  /** For `blocked`: such as `permission` or `question`. */
  kind?: string;
}

export function reportOn({ report }: Pick<Screen, "report">): Report {
  const state = /\bstate=(working|blocked|done|error)\b/.exec(report ?? "")?.[1] as Report["state"] | undefined;
  return { state: state ?? "idle", kind: /\bkind=(\w+)/.exec(report ?? "")?.[1] };
}

export function isInTurn(screen: Pick<Screen, "report">): boolean {
  return ["working", "blocked"].includes(reportOn(screen).state);
}

/** What is typed in the box, as wrapped on screen. Undefined when a dialog or another view has taken its place. */
export function draftOn({ lines, undimmed, cursor, report }: Screen): string | undefined {
  // The box is shaded, or ruled if the terminal has not told Codex its colours.
  const isBlank = (line: string): boolean => /^\s*$|^─+$/.test(line);
  // The mark of an earlier prompt is dim. `!` takes the mark's place while the draft is a shell command.
  const top = undimmed.findLastIndex((line) => /^[›»!]( |$)/.test(line));
  const end = lines.findLastIndex((line) => !isBlank(line));
  const aboveHints = lines.slice(0, end).findLastIndex(isBlank);
  // Until Codex has started, which is when it first reports, a draft has no hints below it.
  const hasHints = aboveHints > top && (report !== null || cursor.row < aboveHints);
  const bottom = hasHints ? aboveHints : end + 1;
  if (top < 0 || cursor.row < top || cursor.row >= bottom || cursor.col < 2) return undefined;
  // A menu's cursor is the same mark.
  const isMenu = /^› \d+\. /.test(lines[top]!) && /\b(enter|esc)\b/i.test(lines[end]!);
  if (isMenu || lines.slice(top + 1, bottom).some((line) => /^\S/.test(line))) return undefined;
  const typed = undimmed.slice(top, bottom).map((line) => line.slice(2).trimEnd()).join("\n").trim();
  return lines[top]!.startsWith("!") ? `!${typed}` : typed;
}
