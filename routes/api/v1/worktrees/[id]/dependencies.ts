import { freeWorktree } from "../../../../../core/worktrees/disk/free.ts";
import { define, type Handlers } from "../../../../../host/define.ts";

export const handler: Handlers = define.handlers({
  async DELETE({ params, state: { daemon } }) {
    await daemon.servers.catchUp();
    return Response.json(await freeWorktree(daemon, params.id));
  },
});
