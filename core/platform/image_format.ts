// Tells a raster image by its first bytes, whatever its name claims.

/** The formats that Claude and every browser read, and that hold no script. */
const SIGNATURES = { png: /^89504e470d0a1a0a/, jpeg: /^ffd8ff/, gif: /^47494638/, webp: /^52494646.{8}57454250/ };

/** The format's name is both extension and media subtype. */
export function imageFormatOf(bytes: Uint8Array): string | undefined {
  const start = bytes.subarray(0, 12).toHex();
  return Object.entries(SIGNATURES).find(([, signature]) => signature.test(start))?.[0];
}
