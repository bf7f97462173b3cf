import { define, type Handlers } from "../../../../host/define.ts";
import { MAX_IMAGE_BYTES } from "../../../../protocol/limits.ts";
import { readBytes } from "../../../(_http)/body.ts";

export const handler: Handlers = define.handlers({
  POST: async ({ req, state }) =>
    Response.json({ id: await state.daemon.images.add(await readBytes(req, MAX_IMAGE_BYTES)) }, { status: 201 }),
});
