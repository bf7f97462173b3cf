import { define, type Handlers } from "../../../../../host/define.ts";

export const handler: Handlers = define.handlers({
  async POST({ params, state: { daemon } }) {
    await daemon.sessions.agent(params.id)?.queue.release();
    return Response.json({});
  },
});
