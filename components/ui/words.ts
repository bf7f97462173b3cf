// Small pieces of wording that every page shares.

/** Formatting for a locale is slow, and the dashboard has several numbers on every row. */
export function numeral(n: number): string {
  return n < 1000 ? String(n) : n.toLocaleString("en");
}

/** `count(2, "file")` is "2 files". */
export function count(n: number, noun: string, plural: string = `${noun}s`): string {
  return `${numeral(n)} ${n === 1 ? noun : plural}`;
}

export function formatBytes(bytes: number): string {
  const [unit, size] = bytes >= 1e9 ? ["GB", 1e9] : bytes >= 1e6 ? ["MB", 1e6] : ["kB", 1e3];
  return `${(bytes / size).toLocaleString("en", { maximumSignificantDigits: 3 })} ${unit}`;
}
