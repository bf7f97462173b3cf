import * as v from "valibot";
import { define, type Handlers } from "../../../host/define.ts";
import { Cols, Rows } from "../../../protocol/client_messages.ts";
import type { NewTask } from "../../../protocol/worktrees.ts";
import { readJson } from "../../(_http)/body.ts";
import { Name } from "../../(_http)/fields.ts";

const Body: v.GenericSchema<NewTask> = v.object({
  repoId: Name,
  branch: v.optional(Name),
  base: v.optional(Name),
  folder: v.optional(Name),
  prompt: v.optional(v.string()),
  permissionMode: v.optional(Name),
  cols: v.optional(Cols),
  rows: v.optional(Rows),
});

export const handler: Handlers = define.handlers({
  POST: async ({ req, state }) =>
    Response.json(await state.daemon.tasks.start(await readJson(req, Body), state.requestId), { status: 201 }),
});
