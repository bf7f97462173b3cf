import * as v from "valibot";
import { define, type Handlers } from "../../../../host/define.ts";
import { MAX_DEVICE_NAME_LENGTH } from "../../../../protocol/devices.ts";
import { readJson } from "../../../(_http)/body.ts";

const Body = v.object({
  name: v.pipe(
    v.string(),
    v.trim(),
    v.nonEmpty("it is blank"),
    v.maxLength(MAX_DEVICE_NAME_LENGTH, `it is longer than ${MAX_DEVICE_NAME_LENGTH} characters`),
    v.regex(/^[^\p{Cc}\p{Bidi_Control}]*$/u, "it holds a control character"),
  ),
});

export const handler: Handlers = define.handlers({
  async PATCH({ req, params, state }) {
    const { name } = await readJson(req, Body);
    return Response.json(await state.daemon.devices.rename(params.id, name));
  },

  async DELETE({ params, state }) {
    await state.daemon.devices.revoke(params.id);
    return Response.json({});
  },
});
