import { unlock } from "../../../../../core/worktrees/removal.ts";
import { define, type Handlers } from "../../../../../host/define.ts";

export const handler: Handlers = define.handlers({
  async POST({ params, state: { daemon } }) {
    await unlock(daemon, params.id);
    return Response.json({});
  },
});
