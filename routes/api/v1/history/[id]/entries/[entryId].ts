import { define, type Handlers } from "../../../../../../host/define.ts";
import { readTranscriptRef } from "../../../../../(_http)/transcript.ts";

export const handler: Handlers = define.handlers({
  async GET(ctx) {
    const { conversations } = ctx.state.daemon.history;
    return Response.json(await conversations.entry(readTranscriptRef(ctx), ctx.params.entryId ?? ""));
  },
});
