import * as v from "valibot";
import { define, type Handlers } from "../../../../../host/define.ts";
import type { Answer } from "../../../../../protocol/dialogs.ts";
import { readJson } from "../../../../(_http)/body.ts";

const Body: v.GenericSchema<Answer> = v.object({
  dialogId: v.string(),
  optionId: v.optional(v.string()),
  text: v.optional(v.string()),
  answers: v.optional(v.record(v.string(), v.array(v.string()))),
});

export const handler: Handlers = define.handlers({
  async POST({ req, params, state: { daemon, device } }) {
    const answer = await readJson(req, Body);
    await daemon.claude.answer(daemon.roster.get(params.id).id, answer, device);
    return Response.json({});
  },
});
