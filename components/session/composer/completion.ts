// Which word of a prompt is being completed, and what a choice makes of the prompt.

export interface Word {
  /** A command is the first word of a prompt. A file can be named anywhere. */
  sign: "/" | "@";
  query: string;
  start: number;
  end: number;
}

export function wordAt(text: string, caret: number): Word | undefined {
  const [typed] = text.slice(0, caret).match(/^\/[^\s/]*$|(?<=^|\s)@\S*$/) ?? [];
  if (!typed) return undefined;
  const end = caret + (text.slice(caret).match(/^\S*/)?.[0].length ?? 0);
  return { sign: typed[0] as Word["sign"], query: typed.slice(1), start: caret - typed.length, end };
}

/** A space follows the replacement, and the caret follows that. */
export function complete(text: string, { start, end }: Word, replacement: string): { text: string; caret: number } {
  const before = `${text.slice(0, start)}${replacement} `;
  return { text: before + text.slice(end).replace(/^ /, ""), caret: before.length };
}
