import { fetchAll } from "../../../../../core/worktrees/remotes.ts";
import { define, type Handlers } from "../../../../../host/define.ts";

export const handler: Handlers = define.handlers({
  async POST({ params, state: { daemon } }) {
    await fetchAll(daemon, params.id);
    return Response.json({});
  },
});
