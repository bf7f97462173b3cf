// Git's bytes as strings and back, with nothing lost where they are not UTF-8.

import { Buffer, isUtf8 } from "node:buffer";
import { byteOfChar, charOfByte, RAW_BYTE } from "../../protocol/raw_bytes.ts";

/** Over bytes read as Latin-1: what may be one character of several bytes, or else one stray byte. */
const NON_ASCII = /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}|[\x80-\xff]/g;

export function decode(bytes: Buffer): string {
  return asText(bytes) ?? bytes.toString("latin1").replace(NON_ASCII, (match) => {
    const sequence = Buffer.from(match, "latin1");
    return asText(sequence) ?? Array.from(sequence, charOfByte).join("");
  });
}

export function encode(text: string): Uint8Array<ArrayBuffer> {
  const pieces = text.split(new RegExp(`(${RAW_BYTE.source})`, "u"));
  const parts = pieces.map((piece, index) => index % 2 === 0 ? Buffer.from(piece) : Buffer.of(byteOfChar(piece)));
  return new Uint8Array(Buffer.concat(parts));
}

export function hasRawBytes(text: string): boolean {
  return text.search(RAW_BYTE) >= 0;
}

/** Undefined also where it holds a character that stands for a stray byte. */
function asText(bytes: Buffer): string | undefined {
  const text = isUtf8(bytes) ? new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes) : undefined;
  return text === undefined || hasRawBytes(text) ? undefined : text;
}
