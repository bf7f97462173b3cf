import { define, type Handlers } from "../../../../../host/define.ts";

export const handler: Handlers = define.handlers({
  async POST({ params, state: { daemon } }) {
    await daemon.claude.markRead(daemon.sessions.get(params.id).id);
    return Response.json({});
  },
});
