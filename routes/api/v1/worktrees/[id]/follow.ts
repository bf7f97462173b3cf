import { define, type Handlers } from "../../../../../host/define.ts";
import { AnchorBody } from "../../../../(_http)/anchor.ts";
import { readJson } from "../../../../(_http)/body.ts";

export const handler: Handlers = define.handlers({
  POST: async ({ req, params, state }) =>
    Response.json(await state.daemon.review.comments.follow(params.id, await readJson(req, AnchorBody))),
});
