import * as v from "valibot";
import { define, type Handlers } from "../../../../../host/define.ts";
import { readJson } from "../../../../(_http)/body.ts";

const Body = v.object({ offset: v.pipe(v.number(), v.safeInteger(), v.minValue(0)) });

export const handler: Handlers = define.handlers({
  async POST({ req, params, state: { daemon } }) {
    const { offset } = await readJson(req, Body);
    return Response.json({ seen: await daemon.history.conversations.markSeen(params.id, offset) });
  },
});
