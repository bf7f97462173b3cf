import * as v from "valibot";
import { changeTask, readTask } from "../../../../../../core/backlog/editing.ts";
import { define, type Handlers } from "../../../../../../host/define.ts";
import type { TaskChange } from "../../../../../../protocol/backlog.ts";
import { readJson } from "../../../../../(_http)/body.ts";
import { Name } from "../../../../../(_http)/fields.ts";

const Body: v.GenericSchema<TaskChange> = v.partial(v.object({ prompt: v.string(), after: v.nullable(Name) }));

export const handler: Handlers = define.handlers({
  GET: ({ params, state }) => Response.json(readTask(state.daemon, params.id)),
  async PATCH({ req, params, state: { daemon } }) {
    await changeTask(daemon, params.id, await readJson(req, Body));
    return Response.json(daemon.worktrees.get(params.id));
  },
});
