import { freeWorktree } from "../../../../../core/worktrees/disk/free.ts";
import { define, type Handlers } from "../../../../../host/define.ts";
import { readJson } from "../../../../(_http)/body.ts";
import { FoldersToFree } from "../../../../(_http)/fields.ts";

export const handler: Handlers = define.handlers({
  async POST({ req, params, state: { daemon } }) {
    const { paths } = await readJson(req, FoldersToFree);
    await daemon.servers.catchUp();
    return Response.json(await freeWorktree(daemon, params.id, paths));
  },
});
