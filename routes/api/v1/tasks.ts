import * as v from "valibot";
import { startTaskFrom } from "../../../core/forge/task_source.ts";
import { define, type Handlers } from "../../../host/define.ts";
import type { NewTask } from "../../../protocol/worktrees.ts";
import { readJson } from "../../(_http)/body.ts";
import { Name } from "../../(_http)/fields.ts";
import { TASK_FIELDS } from "../../(_http)/task_fields.ts";

const Body: v.GenericSchema<NewTask> = v.object({ ...TASK_FIELDS, from: v.optional(Name) });

export const handler: Handlers = define.handlers({
  async POST({ req, state: { daemon, requestId } }) {
    const { from, ...request } = await readJson(req, Body);
    const task = from?.trim()
      ? startTaskFrom(daemon, from, request, requestId)
      : daemon.tasks.start(request, requestId);
    return Response.json(await task, { status: 201 });
  },
});
