// Names for the things that Arboretum makes.

/** 64 random bits: never repeated in practice, and short enough to type a prefix of. Not for secrets. */
export function newId(): string {
  return crypto.getRandomValues(new Uint8Array(8)).toHex();
}
