// The schemas of fields that several routes take.

import * as v from "valibot";
import { MAX_COLS, MAX_ROWS, MIN_COLS, MIN_ROWS } from "../../protocol/limits.ts";

const withoutNul = v.excludes<string, "\0", string>("\0", "it holds a NUL character");

/** An id, a path, a branch, or anything else that may become an argument of a program. */
export const Name: v.GenericSchema<string> = v.pipe(v.string(), v.maxLength(4096), withoutNul);

/** A script, a commit message or a comment. */
export const Text: v.GenericSchema<string> = v.pipe(
  v.string(),
  v.maxLength(32 * 1024),
  withoutNul,
  v.transform((text) => text.replaceAll("\r\n", "\n").trim()),
);

export const Cols: v.GenericSchema<number> = v.pipe(
  v.number(),
  v.integer(),
  v.minValue(MIN_COLS),
  v.maxValue(MAX_COLS),
);
export const Rows: v.GenericSchema<number> = v.pipe(
  v.number(),
  v.integer(),
  v.minValue(MIN_ROWS),
  v.maxValue(MAX_ROWS),
);
