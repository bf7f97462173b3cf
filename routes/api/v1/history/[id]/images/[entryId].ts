import { Buffer } from "node:buffer";
import { define, type Handlers } from "../../../../../../host/define.ts";
import { readTranscriptRef } from "../../../../../(_http)/transcript.ts";

export const handler: Handlers = define.handlers({
  async GET(ctx) {
    const { conversations } = ctx.state.daemon.history;
    const index = Number(ctx.url.searchParams.get("index"));
    const { mediaType, base64 } = await conversations.image(readTranscriptRef(ctx), ctx.params.entryId ?? "", index);
    return new Response(Buffer.from(base64, "base64"), { headers: { "content-type": mediaType } });
  },
});
