import * as v from "valibot";
import { cleanPrompt } from "../../../../../../core/sessions/prompt_text.ts";
import { define, type Handlers } from "../../../../../../host/define.ts";
import { readJson } from "../../../../../(_http)/body.ts";

const Body = v.object({ text: v.string() });

export const handler: Handlers = define.handlers({
  async PATCH({ req, params: { id, promptId = "" }, state: { daemon } }) {
    const { text } = await readJson(req, Body);
    await daemon.sessions.queueOf(id).edit(promptId, cleanPrompt(text));
    return Response.json({});
  },
  async DELETE({ params: { id, promptId = "" }, state: { daemon } }) {
    await daemon.sessions.queueOf(id).cancel(promptId);
    return Response.json({});
  },
});
