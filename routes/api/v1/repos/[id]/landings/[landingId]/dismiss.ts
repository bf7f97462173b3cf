import { dismissLanding } from "../../../../../../../core/landing/join.ts";
import { define, type Handlers } from "../../../../../../../host/define.ts";

export const handler: Handlers = define.handlers({
  async POST({ params, state }) {
    await dismissLanding(state.daemon, params.id, params.landingId!);
    return Response.json({});
  },
});
