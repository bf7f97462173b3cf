import { revertQueued } from "../../../../../../../core/landing/take_back.ts";
import { define, type Handlers } from "../../../../../../../host/define.ts";

export const handler: Handlers = define.handlers({
  POST: async ({ params, state }) => Response.json(await revertQueued(state.daemon, params.id, params.landingId!)),
});
