import { readyForReview } from "../../../../../../core/forge/merge.ts";
import { define, type Handlers } from "../../../../../../host/define.ts";

export const handler: Handlers = define.handlers({
  POST: async ({ params, state }) => Response.json(await readyForReview(state.daemon, params.id)),
});
