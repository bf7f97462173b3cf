// The schemas of fields that several routes take.

import * as v from "valibot";
import type { Landing } from "../../protocol/changes.ts";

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

export const LandMethod: v.GenericSchema<Landing["method"]> = v.picklist(["merge", "squash", "fast-forward"]);

export const Port: v.GenericSchema<number> = v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(65535));

/** The ids of a prompt's images, or of its files. */
export const UploadIds: v.GenericSchema<string[] | undefined> = v.optional(v.pipe(v.array(Name), v.maxLength(100)));

/** The dependency folders that the user has agreed to delete. */
export const FoldersToFree: v.GenericSchema<{ paths: string[] }> = v.object({
  paths: v.pipe(v.array(Name), v.minLength(1, "it names no folder")),
});
