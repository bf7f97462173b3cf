import { define, type Handlers } from "../../../../../host/define.ts";

export const handler: Handlers = define.handlers({
  GET: ({ params, state }) => Response.json(state.daemon.sessions.get(params.id)),
  async DELETE({ params, state }) {
    await state.daemon.sessions.end(params.id);
    return Response.json({});
  },
});
