// Small pieces of wording that every page shares.

/** Formatting for a locale is slow, and the dashboard has several numbers on every row. */
export function numeral(n: number): string {
  return n < 1000 ? String(n) : n.toLocaleString("en");
}

/** `count(2, "file")` is "2 files". */
export function count(n: number, noun: string, plural: string = `${noun}s`): string {
  return `${numeral(n)} ${n === 1 ? noun : plural}`;
}
