import * as v from "valibot";
import { define, type Handlers } from "../../../../../../host/define.ts";
import { readJson } from "../../../../../(_http)/body.ts";

export const handler: Handlers = define.handlers({
  GET: async ({ params, state }) => Response.json(await state.daemon.setup.report(params.id)),
  async POST({ req, params, state }) {
    const options = await readJson(req, v.object({ skip: v.optional(v.boolean()) }));
    return Response.json(await state.daemon.setup.retry(params.id, options));
  },
  async DELETE({ params, state: { daemon } }) {
    await daemon.setup.stop(params.id);
    return Response.json(daemon.worktrees.get(params.id));
  },
});
