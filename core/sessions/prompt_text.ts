// A prompt's text, made fit to send.

import { Buffer } from "node:buffer";
import { MAX_PROMPT_BYTES } from "../../protocol/limits.ts";
import { Refusal } from "../platform/refusal.ts";
import { printable } from "../agents/screen/keys.ts";

export function cleanPrompt(text: string): string {
  const bytes = Buffer.byteLength(text);
  if (bytes > MAX_PROMPT_BYTES) {
    const message = `Cannot send a prompt of ${bytes} bytes: the limit is ${MAX_PROMPT_BYTES / 1024} KiB`;
    throw new Refusal("too_large", `${message}. Save it to a file, and name that in the prompt`);
  }
  return printable(text).trim();
}
