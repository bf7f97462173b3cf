import { teardownReport } from "../../../../../core/worktrees/teardown.ts";
import { define, type Handlers } from "../../../../../host/define.ts";

export const handler: Handlers = define.handlers({
  GET: async ({ params, state }) => Response.json(await teardownReport(state.daemon, params.id)),
  async DELETE({ params, state: { daemon } }) {
    await daemon.scripts.stop({ worktreeId: daemon.worktrees.get(params.id).id, name: "teardown" });
    return Response.json({});
  },
});
