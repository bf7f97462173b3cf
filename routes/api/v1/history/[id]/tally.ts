import { define, type Handlers } from "../../../../../host/define.ts";
import { readTranscriptRef } from "../../../../(_http)/transcript.ts";

export const handler: Handlers = define.handlers({
  GET: async (ctx) => Response.json(await ctx.state.daemon.history.conversations.tally(readTranscriptRef(ctx))),
});
