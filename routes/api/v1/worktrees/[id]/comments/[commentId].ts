import { define, type Handlers } from "../../../../../../host/define.ts";

export const handler: Handlers = define.handlers({
  async DELETE({ params: { id, commentId = "" }, state }) {
    await state.daemon.review.deleteComments(id, [commentId]);
    return Response.json({});
  },
});
