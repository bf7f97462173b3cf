import * as v from "valibot";
import { define, type Handlers } from "../../../../../host/define.ts";
import { readJson } from "../../../../(_http)/body.ts";
import { Name } from "../../../../(_http)/fields.ts";

export const handler: Handlers = define.handlers({
  async POST({ req, params, state: { daemon } }) {
    const { path } = await readJson(req, v.object({ path: Name }));
    const { gitDir } = daemon.repos.tracker(params.id).record;
    const repo = await daemon.repos.relocate(params.id, path);
    await daemon.trash.relocate(gitDir, daemon.repos.tracker(params.id));
    return Response.json(repo);
  },
});
