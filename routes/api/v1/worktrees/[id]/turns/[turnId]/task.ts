import * as v from "valibot";
import { startTaskFromTurn } from "../../../../../../../core/worktrees/turns/task_from_turn.ts";
import { define, type Handlers } from "../../../../../../../host/define.ts";
import type { TaskFromTurn } from "../../../../../../../protocol/turns.ts";
import { readJson } from "../../../../../../(_http)/body.ts";
import { Name } from "../../../../../../(_http)/fields.ts";

const Body: v.GenericSchema<TaskFromTurn> = v.object({
  from: v.optional(v.picklist(["before", "after"])),
  prompt: v.optional(v.string()),
  branch: v.optional(Name),
  permissionMode: v.optional(Name),
});

export const handler: Handlers = define.handlers({
  async POST({ req, params: { id, turnId = "" }, state: { daemon, requestId } }) {
    const task = await startTaskFromTurn(daemon, { worktreeId: id, turnId }, await readJson(req, Body), requestId);
    return Response.json(task, { status: 201 });
  },
});
