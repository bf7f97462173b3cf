import { define, type Handlers } from "../../../../../../host/define.ts";

export const handler: Handlers = define.handlers({
  async DELETE({ params: { id, promptId = "" }, state: { daemon } }) {
    await daemon.claude.cancelPrompt(daemon.sessions.get(id).id, promptId);
    return Response.json({});
  },
});
