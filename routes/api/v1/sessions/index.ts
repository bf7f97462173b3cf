import * as v from "valibot";
import { define, type Handlers } from "../../../../host/define.ts";
import type { NewSession } from "../../../../protocol/sessions.ts";
import { readJson } from "../../../(_http)/body.ts";
import { Name } from "../../../(_http)/fields.ts";
import { LAUNCH_FIELDS } from "../../../(_http)/task_fields.ts";

const Body: v.GenericSchema<NewSession> = v.object({
  command: Name,
  cwd: v.optional(Name),
  worktreeId: v.optional(Name),
  ...LAUNCH_FIELDS,
  resume: v.optional(Name),
  fork: v.optional(v.boolean()),
  takeOver: v.optional(v.boolean()),
});

export const handler: Handlers = define.handlers({
  GET: ({ state }) => Response.json({ items: state.daemon.sessions.list() }),
  POST: async ({ req, state }) =>
    Response.json(await state.daemon.sessions.create(await readJson(req, Body), state.requestId), { status: 201 }),
});
