import * as v from "valibot";
import { describeSource } from "../../../../../core/forge/task_source.ts";
import { define, type Handlers } from "../../../../../host/define.ts";
import { readQuery } from "../../../../(_http)/body.ts";
import { Name } from "../../../../(_http)/fields.ts";

export const handler: Handlers = define.handlers({
  async GET({ url, params, state }) {
    const { from } = readQuery(url, v.object({ from: Name }));
    return Response.json(await describeSource(state.daemon, params.id, from));
  },
});
