import * as v from "valibot";
import { define, type Handlers } from "../../../../../host/define.ts";
import type { NewPrompt } from "../../../../../protocol/sessions.ts";
import { readJson } from "../../../../(_http)/body.ts";
import { UploadIds } from "../../../../(_http)/fields.ts";

const Body: v.GenericSchema<NewPrompt> = v.object({
  text: v.string(),
  images: v.optional(v.array(v.string())),
  files: UploadIds,
});

export const handler: Handlers = define.handlers({
  async POST({ req, params, state: { daemon, requestId } }) {
    const prompt = await readJson(req, Body);
    return Response.json(await daemon.sessions.prompt(params.id, prompt, requestId));
  },
});
