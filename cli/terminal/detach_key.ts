// The key that ends an attach, in each form that a terminal sends it.

import { Buffer } from "node:buffer";
import { InvalidArgumentError } from "commander";

export interface DetachKey {
  /** Such as `Ctrl-\`. */
  name: string;
  /** Where `input` first holds the key, or -1. */
  indexIn(input: Uint8Array): number;
}

/** H, I, J, M and [ are left out: with Ctrl they are Backspace, Tab, Enter and Escape. */
const CHORD = /^(?:ctrl[-+]|\^)([a-gkln-z\\\]^_])$/;

export function parseDetachKey(text: string): DetachKey {
  const char = text.toLowerCase().match(CHORD)?.[1];
  if (!char) throw new InvalidArgumentError("A detach key is like ctrl-q or ctrl-], and not one that is Tab or Enter.");
  const code = char.charCodeAt(0);
  // A program can switch the terminal to kitty's or xterm's encoding of keys. Kitty adds 64 and 128 for the lock keys.
  const forms = [
    String.fromCharCode(code & 0x1f),
    `\x1b\\[${code}(:\\d*)*;(5|69|133|197)(:1)?u`,
    `\x1b\\[27;5;${code}~`,
  ];
  const pattern = new RegExp(forms.join("|"));
  return {
    name: `Ctrl-${char.toUpperCase()}`,
    indexIn: (input) => Buffer.from(input).toString("latin1").search(pattern),
  };
}
