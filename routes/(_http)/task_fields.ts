// The fields of a new task, which several routes take.

import * as v from "valibot";
import { Cols, Rows } from "../../protocol/client_messages.ts";
import { Name, UploadIds } from "./fields.ts";

/** What an agent starts with, in a task or in a session alone. */
export const LAUNCH_FIELDS = {
  prompt: v.optional(v.string()),
  images: UploadIds,
  files: UploadIds,
  permissionMode: v.optional(Name),
  model: v.optional(Name),
  effort: v.optional(Name),
  cols: v.optional(Cols),
  rows: v.optional(Rows),
};

export const TASK_FIELDS = {
  repoId: Name,
  agent: v.optional(Name),
  branch: v.optional(Name),
  base: v.optional(Name),
  folder: v.optional(Name),
  ...LAUNCH_FIELDS,
  when: v.optional(v.picklist(["now", "slot"])),
  after: v.optional(Name),
};
