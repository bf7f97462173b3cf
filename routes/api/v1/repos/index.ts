import * as v from "valibot";
import { define, type Handlers } from "../../../../host/define.ts";
import { readJson } from "../../../(_http)/body.ts";
import { Name } from "../../../(_http)/fields.ts";

export const handler: Handlers = define.handlers({
  async GET({ state: { daemon } }) {
    await daemon.worktrees.catchUp();
    return Response.json({ items: daemon.repos.list() });
  },
  async POST({ req, state }) {
    const { path } = await readJson(req, v.object({ path: Name }));
    return Response.json(await state.daemon.repos.add(path), { status: 201 });
  },
});
