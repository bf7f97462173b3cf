// Inputs and checks that the seeded properties of the parsers share.

import assert from "node:assert/strict";
import * as fc from "fast-check";

export const SEED = 20_260_101;

/** Text made of the pieces that a parser looks for. */
export function textOf(pieces: string[], maxLength = 30): fc.Arbitrary<string> {
  return fc.string({ unit: fc.constantFrom(...pieces), maxLength, size: "max" });
}

/** Replaces the value that `path` leads to, each step of it picking among the keys there. */
export function mutate(value: unknown, [step, ...path]: number[], replacement: unknown): unknown {
  const keys = typeof value === "object" && value ? Object.keys(value) : [];
  if (step === undefined || keys.length === 0) return replacement;
  const key = keys[step % keys.length]!;
  const copy = structuredClone(value) as Record<string, unknown>;
  copy[key] = mutate(copy[key], path, replacement);
  return copy;
}

/** Names that every object has, and numbers at the edges. */
const AWKWARD = ["constructor", "__proto__", "", null, undefined, -1, 1e308, Number.MAX_SAFE_INTEGER, "Infinity"];

/** One of `samples`, with one value replaced or taken out. */
export function mutantOf(samples: unknown[]): fc.Arbitrary<unknown> {
  const replacement = fc.oneof(fc.constantFrom(...AWKWARD), fc.jsonValue({ maxDepth: 2 }));
  return fc.tuple(fc.constantFrom(...samples), fc.array(fc.nat(60), { minLength: 1, maxLength: 7 }), replacement)
    .map(([sample, path, value]) => JSON.parse(JSON.stringify(mutate(sample, path, value))));
}

/** Fails if it holds what a client cannot be sent: a function, or a number that is none. */
export function assertSendable(value: unknown): void {
  JSON.stringify(value, (key, part) => {
    assert(typeof part !== "function" && (typeof part !== "number" || Number.isFinite(part)), `"${key}" is ${part}`);
    return part;
  });
}
