import * as v from "valibot";
import { define, type Handlers } from "../../../../host/define.ts";
import type { NewWorktree } from "../../../../protocol/worktrees.ts";
import { readJson } from "../../../(_http)/body.ts";
import { Name } from "../../../(_http)/fields.ts";

const Body: v.GenericSchema<NewWorktree> = v.object({ repoId: Name, branch: Name, base: v.optional(Name) });

export const handler: Handlers = define.handlers({
  async GET({ state: { daemon } }) {
    await Promise.all([daemon.worktrees.catchUp(), daemon.servers.catchUp()]);
    return Response.json({ items: daemon.worktrees.list() });
  },
  POST: async ({ req, state }) =>
    Response.json(await state.daemon.tasks.createWorktree(await readJson(req, Body)), { status: 201 }),
});
