import * as v from "valibot";
import { define, type Handlers } from "../../../../../host/define.ts";
import { readJson } from "../../../../(_http)/body.ts";

const Body = v.object({ pause: v.optional(v.boolean()) });

export const handler: Handlers = define.handlers({
  async POST({ req, params, state: { daemon } }) {
    const options = await readJson(req, Body);
    await daemon.sessions.controlledAgent(params.id, "interrupt").stopTurn(options);
    return Response.json({});
  },
});
