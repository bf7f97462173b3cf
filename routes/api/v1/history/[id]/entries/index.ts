import * as v from "valibot";
import { noTranscript } from "../../../../../../core/history/conversations.ts";
import { define, type Handlers } from "../../../../../../host/define.ts";
import { emptyConversation } from "../../../../../../protocol/conversation.ts";
import { readQuery } from "../../../../../(_http)/body.ts";
import { readTranscriptRef } from "../../../../../(_http)/transcript.ts";

const offset = v.optional(v.pipe(v.string(), v.regex(/^\d{1,15}$/, "it is not a byte offset"), v.transform(Number)));
const Query = v.object({ before: offset, after: offset });

export const handler: Handlers = define.handlers({
  async GET(ctx) {
    const { history, sessions } = ctx.state.daemon;
    const ref = readTranscriptRef(ctx);
    const page = await history.conversations.page(ref, readQuery(ctx.url, Query));
    if (!page && !sessions.list().some(({ claudeSessionId }) => claudeSessionId === ref.claudeSessionId)) {
      throw noTranscript(ref);
    }
    return Response.json(page ?? emptyConversation(ref.claudeSessionId));
  },
});
