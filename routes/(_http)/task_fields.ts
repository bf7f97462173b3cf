// The fields of a new task, which several routes take.

import * as v from "valibot";
import { Cols, Rows } from "../../protocol/client_messages.ts";
import { Name, UploadIds } from "./fields.ts";

export const TASK_FIELDS = {
  repoId: Name,
  agent: v.optional(Name),
  branch: v.optional(Name),
  base: v.optional(Name),
  folder: v.optional(Name),
  prompt: v.optional(v.string()),
  images: UploadIds,
  files: UploadIds,
  permissionMode: v.optional(Name),
  model: v.optional(Name),
  effort: v.optional(Name),
  cols: v.optional(Cols),
  rows: v.optional(Rows),
  when: v.optional(v.picklist(["now", "slot"])),
  after: v.optional(Name),
};
