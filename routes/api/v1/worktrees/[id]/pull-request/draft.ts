import { draftPullRequest } from "../../../../../../core/forge/open.ts";
import { define, type Handlers } from "../../../../../../host/define.ts";

export const handler: Handlers = define.handlers({
  GET: async ({ params, state }) => Response.json(await draftPullRequest(state.daemon, params.id)),
});
