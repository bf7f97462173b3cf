// Comparing text with what a terminal shows of it.

/** Text as it compares across wrapping, which adds and drops white space. */
export function squeeze(text: string): string {
  return text.replace(/\s+/g, "");
}
