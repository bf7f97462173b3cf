import { define, type Handlers } from "../../../../host/define.ts";

export const handler: Handlers = define.handlers({
  async DELETE({ params, state }) {
    await state.daemon.savedPrompts.delete(params.id);
    return Response.json({});
  },
});
