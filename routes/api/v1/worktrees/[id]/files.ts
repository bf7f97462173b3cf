import * as v from "valibot";
import { browse } from "../../../../../core/worktrees/review/browse.ts";
import { define, type Handlers } from "../../../../../host/define.ts";
import { readQuery } from "../../../../(_http)/body.ts";
import { Name } from "../../../../(_http)/fields.ts";

export const handler: Handlers = define.handlers({
  async GET({ url, params, state: { daemon: { worktrees } } }) {
    const { path } = readQuery(url, v.object({ path: v.optional(Name, "") }));
    return Response.json(await browse(await worktrees.inspect(params.id, { thorough: false }), path));
  },
});
