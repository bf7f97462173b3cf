import { cleanUp } from "../../../../../core/worktrees/removal.ts";
import { define, type Handlers } from "../../../../../host/define.ts";

export const handler: Handlers = define.handlers({
  POST: async ({ params, state }) => Response.json(await cleanUp(state.daemon, params.id)),
});
