// The end of a stream that stops inside an escape sequence or a character.

const ESC = 0x1b;
/** What can follow ESC without ending the sequence: intermediates, a CSI's parameters, or an unterminated string. */
// deno-lint-ignore no-control-regex
const OPEN_SEQUENCE = /^([ -/]*|\[[ -?]*|\][^\x07\x18\x1a]*|[PX^_][^\x18\x1a]*)$/;

/** A snapshot holds no parser state. A terminal that loads one needs these bytes again to read what comes next. */
export function unfinishedTail(output: Uint8Array): Uint8Array {
  const escape = output.lastIndexOf(ESC);
  if (escape >= 0 && OPEN_SEQUENCE.test(new TextDecoder("latin1").decode(output.subarray(escape + 1)))) {
    return output.subarray(escape);
  }
  for (let length = 1; length <= 3; length++) {
    // A character's first byte has as many leading ones as the character has bytes. Its later bytes have one.
    const leadingOnes = Math.clz32(~((output.at(-length) ?? 0) << 24));
    if (leadingOnes > length) return output.subarray(-length);
    if (leadingOnes !== 1) break;
  }
  return new Uint8Array();
}
