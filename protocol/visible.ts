// Text that is shown for approval must look like what it is.

/** Control characters but newline and tab, and the invisible ones that reorder or hide text. */
const DECEPTIVE = /(?![\n\t])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

/** Spells out each deceptive character, as in `<U+202E>`. */
export function makeVisible(text: string): string {
  return text.replace(DECEPTIVE, (char) => `<U+${char.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}>`);
}
