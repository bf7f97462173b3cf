import * as v from "valibot";
import { define, type Handlers } from "../../../../../host/define.ts";
import type { Controls } from "../../../../../protocol/controls.ts";
import { readJson } from "../../../../(_http)/body.ts";
import { Name } from "../../../../(_http)/fields.ts";

const Body: v.GenericSchema<Controls> = v.object({
  model: v.optional(Name),
  effort: v.optional(Name),
  permissionMode: v.optional(Name),
});

export const handler: Handlers = define.handlers({
  POST: async ({ req, params, state }) =>
    Response.json(await state.daemon.sessions.changeControls(params.id, await readJson(req, Body))),
  async DELETE({ params, state }) {
    await state.daemon.sessions.agent(params.id)?.controls.cancel();
    return Response.json({});
  },
});
