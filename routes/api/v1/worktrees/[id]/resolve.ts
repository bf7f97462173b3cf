import { askToResolve } from "../../../../../core/worktrees/resolve.ts";
import { define, type Handlers } from "../../../../../host/define.ts";

export const handler: Handlers = define.handlers({
  POST: async ({ params, state }) => Response.json(await askToResolve(state.daemon, params.id)),
});
