import * as v from "valibot";
import { planRename, rename } from "../../../../../core/worktrees/rename.ts";
import { define, type Handlers } from "../../../../../host/define.ts";
import { readJson } from "../../../../(_http)/body.ts";
import { Name } from "../../../../(_http)/fields.ts";

export const handler: Handlers = define.handlers({
  GET: async ({ params, state }) => Response.json(await planRename(state.daemon, params.id)),
  async POST({ req, params, state }) {
    const request = await readJson(req, v.object({ name: Name, from: v.optional(Name) }));
    return Response.json(await rename(state.daemon, params.id, request));
  },
});
