// Text that is shown for approval must look like what it is.

import { spellRawBytes } from "./raw_bytes.ts";

/** Control characters but newline and tab, and the invisible ones that reorder or hide text. */
const DECEPTIVE = /(?![\n\t])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

/** Spells out each deceptive character, as in `<U+202E>`, and each byte that is not UTF-8. */
export function makeVisible(text: string): string {
  return spellRawBytes(text).replace(
    DECEPTIVE,
    (char) => `<U+${char.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}>`,
  );
}
