import { define, type Handlers } from "../../../../../host/define.ts";

export const handler: Handlers = define.handlers({
  POST({ params, state: { daemon } }) {
    daemon.sessions.agent(params.id)?.markRead();
    return Response.json({});
  },
});
