import { cancelLanding } from "../../../../../../../core/landing/join.ts";
import { define, type Handlers } from "../../../../../../../host/define.ts";

export const handler: Handlers = define.handlers({
  DELETE: async ({ params, state }) => Response.json(await cancelLanding(state.daemon, params.id, params.landingId!)),
});
