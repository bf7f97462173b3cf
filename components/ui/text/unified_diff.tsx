// A unified diff, or just `-` and `+` lines. Every line of the text is shown, whatever it looks like.

import type { JSX } from "preact";
import { CODE_FRAME } from "./code.tsx";

const HUNK = /^@@ -\d+(?:,\d+)? \+(\d+)/;
const TONES = { added: "bg-accent-soft", removed: "bg-danger-soft", kept: "", heading: "text-muted" };

interface DiffLine {
  kind: keyof typeof TONES;
  text: string;
  /** In the new file. */
  number?: number;
}

export function UnifiedDiff({ text }: { text: string }): JSX.Element {
  const lines = diffLines(text);
  const isNumbered = lines.some(({ number }) => number !== undefined);
  return (
    <div class={`${CODE_FRAME} overflow-hidden py-1`}>
      {lines.map(({ kind, text, number }, index) => (
        <div key={index} data-line={kind} class={`flex min-h-5 gap-2 px-2 ${TONES[kind]}`}>
          {isNumbered && <span class="w-[4ch] shrink-0 text-right text-muted select-none">{number}</span>}
          <span class="min-w-0 pl-[2ch] -indent-[2ch] whitespace-pre-wrap wrap-anywhere">{text}</span>
        </div>
      ))}
    </div>
  );
}

function diffLines(diff: string): DiffLine[] {
  const lines = diff.replace(/\n$/, "").split("\n");
  const firstHunk = lines.findIndex((line) => HUNK.test(line));
  let next: number | undefined;
  return lines.map((text, index) => {
    const start = HUNK.exec(text)?.[1];
    if (start) next = Number(start);
    if (start || index < firstHunk || text.startsWith("\\")) return { kind: "heading", text };
    if (text.startsWith("-")) return { kind: "removed", text };
    return { kind: text.startsWith("+") ? "added" : "kept", text, number: next === undefined ? undefined : next++ };
  });
}
