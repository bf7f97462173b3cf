import * as v from "valibot";
import { define, type Handlers } from "../../../../../../host/define.ts";
import { readJson } from "../../../../../(_http)/body.ts";

export const handler: Handlers = define.handlers({
  async PATCH({ req, params: { id, commentId = "" }, state }) {
    const { closed } = await readJson(req, v.object({ closed: v.boolean() }));
    await state.daemon.review.comments.setClosed(id, commentId, closed);
    return Response.json({});
  },
  async DELETE({ params: { id, commentId = "" }, state }) {
    await state.daemon.review.comments.delete(id, commentId);
    return Response.json({});
  },
});
