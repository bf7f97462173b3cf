import * as v from "valibot";
import { rewind } from "../../../../../core/worktrees/checkpoints/rewind.ts";
import { define, type Handlers } from "../../../../../host/define.ts";
import { readJson } from "../../../../(_http)/body.ts";
import { Name } from "../../../../(_http)/fields.ts";

export const handler: Handlers = define.handlers({
  async POST({ req, params, state }) {
    const { turnId } = await readJson(req, v.object({ turnId: Name }));
    return Response.json(await rewind(state.daemon, params.id, turnId));
  },
});
