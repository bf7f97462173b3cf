import { define, type Handlers } from "../../../../../host/define.ts";

export const handler: Handlers = define.handlers({
  async POST({ params, state }) {
    await state.daemon.sessions.dismiss(params.id);
    return Response.json({});
  },
});
