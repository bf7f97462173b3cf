import { push } from "../../../../../core/worktrees/remotes.ts";
import { define, type Handlers } from "../../../../../host/define.ts";

export const handler: Handlers = define.handlers({
  POST: async ({ params, state }) => Response.json(await push(state.daemon, params.id)),
});
