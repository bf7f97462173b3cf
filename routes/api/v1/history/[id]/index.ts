import { noTranscript } from "../../../../../core/history/conversations.ts";
import { define, type Handlers } from "../../../../../host/define.ts";

export const handler: Handlers = define.handlers({
  async GET({ params, state }) {
    const item = await state.daemon.history.find(params.id);
    if (!item) throw noTranscript({ claudeSessionId: params.id });
    return Response.json({ ...item, path: undefined });
  },
});
