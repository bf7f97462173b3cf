import { undoQueued } from "../../../../../../../core/landing/take_back.ts";
import { define, type Handlers } from "../../../../../../../host/define.ts";

export const handler: Handlers = define.handlers({
  async POST({ params, state }) {
    await undoQueued(state.daemon, params.id, params.landingId!);
    return Response.json({});
  },
});
