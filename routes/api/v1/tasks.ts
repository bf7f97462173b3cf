import * as v from "valibot";
import { startTaskFrom } from "../../../core/forge/task_source.ts";
import { define, type Handlers } from "../../../host/define.ts";
import { Cols, Rows } from "../../../protocol/client_messages.ts";
import type { NewTask } from "../../../protocol/worktrees.ts";
import { readJson } from "../../(_http)/body.ts";
import { Name } from "../../(_http)/fields.ts";

const Body: v.GenericSchema<NewTask> = v.object({
  repoId: Name,
  from: v.optional(Name),
  branch: v.optional(Name),
  base: v.optional(Name),
  folder: v.optional(Name),
  prompt: v.optional(v.string()),
  permissionMode: v.optional(Name),
  model: v.optional(Name),
  effort: v.optional(Name),
  cols: v.optional(Cols),
  rows: v.optional(Rows),
});

export const handler: Handlers = define.handlers({
  async POST({ req, state: { daemon, requestId } }) {
    const { from, ...request } = await readJson(req, Body);
    const task = from?.trim()
      ? startTaskFrom(daemon, from, request, requestId)
      : daemon.tasks.start(request, requestId);
    return Response.json(await task, { status: 201 });
  },
});
