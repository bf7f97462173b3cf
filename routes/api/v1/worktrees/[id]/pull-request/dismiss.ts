import * as v from "valibot";
import { define, type Handlers } from "../../../../../../host/define.ts";
import { readJson } from "../../../../../(_http)/body.ts";
import { Name } from "../../../../../(_http)/fields.ts";

export const handler: Handlers = define.handlers({
  async POST({ req, params, state: { daemon: { pullRequests } } }) {
    const { ids } = await readJson(req, v.object({ ids: v.array(Name) }));
    await pullRequests.markHandled(params.id, ids);
    return Response.json(pullRequests.shown(params.id));
  },
});
