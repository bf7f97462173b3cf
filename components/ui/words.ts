// Small pieces of wording that every page shares.

/** `count(2, "file")` is "2 files". */
export function count(n: number, noun: string, plural: string = `${noun}s`): string {
  // Formatting for a locale is slow, and the dashboard has several counts on every row.
  return `${n < 1000 ? n : n.toLocaleString("en")} ${n === 1 ? noun : plural}`;
}
