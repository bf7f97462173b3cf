import * as v from "valibot";
import { tellAboutSibling } from "../../../../../core/landing/sibling.ts";
import { define, type Handlers } from "../../../../../host/define.ts";
import { readJson } from "../../../../(_http)/body.ts";
import { Name } from "../../../../(_http)/fields.ts";

export const handler: Handlers = define.handlers({
  async POST({ req, params, state }) {
    const { siblingId } = await readJson(req, v.object({ siblingId: Name }));
    return Response.json(await tellAboutSibling(state.daemon, params.id, siblingId, state.requestId));
  },
});
