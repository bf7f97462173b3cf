import * as v from "valibot";
import { define, type Handlers } from "../../../../../host/define.ts";
import { readJson } from "../../../../(_http)/body.ts";
import { Name } from "../../../../(_http)/fields.ts";

export const handler: Handlers = define.handlers({
  async POST({ req, params, state: { daemon, requestId } }) {
    const { agent } = await readJson(req, v.object({ agent: Name }));
    return Response.json(await daemon.agentReviews.ask(params.id, agent, requestId), { status: 201 });
  },
  async DELETE({ params, state: { daemon } }) {
    await daemon.agentReviews.dismiss(params.id);
    return Response.json({});
  },
});
