// The part of a worktree's work that a request is about.

import * as v from "valibot";
import type { Scope } from "../../protocol/changes.ts";
import { Name } from "./fields.ts";

export const SCOPE_FIELDS: {
  [Key in keyof Scope]-?: v.OptionalSchema<v.GenericSchema<NonNullable<Scope[Key]>>, undefined>;
} = {
  turn: v.optional(Name),
  scope: v.optional(v.picklist(["uncommitted", "unreviewed"])),
};
