import * as v from "valibot";
import { define, type Handlers } from "../../../../../host/define.ts";
import { readJson } from "../../../../(_http)/body.ts";
import { Name } from "../../../../(_http)/fields.ts";

export const handler: Handlers = define.handlers({
  async POST({ req, params, state }) {
    const { viewed, ...file } = await readJson(req, v.object({ path: Name, version: Name, viewed: v.boolean() }));
    await state.daemon.review.markViewed(params.id, file, viewed);
    return Response.json({});
  },
});
