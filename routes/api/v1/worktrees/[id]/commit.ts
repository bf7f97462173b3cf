import * as v from "valibot";
import { commit } from "../../../../../core/worktrees/commit.ts";
import { define, type Handlers } from "../../../../../host/define.ts";
import { readJson } from "../../../../(_http)/body.ts";
import { Text } from "../../../../(_http)/fields.ts";

export const handler: Handlers = define.handlers({
  async POST({ req, params, state }) {
    const { message } = await readJson(req, v.object({ message: v.pipe(Text, v.nonEmpty("it is blank")) }));
    return Response.json(await commit(state.daemon, params.id, message));
  },
});
