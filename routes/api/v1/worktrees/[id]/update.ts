import { update } from "../../../../../core/worktrees/update.ts";
import { define, type Handlers } from "../../../../../host/define.ts";

export const handler: Handlers = define.handlers({
  POST: async ({ params, state }) => Response.json(await update(state.daemon, params.id)),
});
