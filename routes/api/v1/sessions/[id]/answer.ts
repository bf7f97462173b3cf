import { define, type Handlers } from "../../../../../host/define.ts";
import { AnswerSchema } from "../../../../../protocol/client_messages.ts";
import { readJson } from "../../../../(_http)/body.ts";

export const handler: Handlers = define.handlers({
  async POST({ req, params, state: { daemon, device } }) {
    const answer = await readJson(req, AnswerSchema);
    await daemon.sessions.answerDialog(daemon.sessions.get(params.id).id, answer, device);
    return Response.json({});
  },
});
