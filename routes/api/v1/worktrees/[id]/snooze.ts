import { setSnoozed } from "../../../../../core/worktrees/snooze.ts";
import { define, type Handlers } from "../../../../../host/define.ts";

export const handler: Handlers = define.handlers({
  POST: async ({ params, state }) => Response.json(await setSnoozed(state.daemon, params.id, true)),
  DELETE: async ({ params, state }) => Response.json(await setSnoozed(state.daemon, params.id, false)),
});
