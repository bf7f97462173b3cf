import * as v from "valibot";
import { define, type Handlers } from "../../../../../host/define.ts";
import type { Hooks } from "../../../../../protocol/worktrees.ts";
import { readJson } from "../../../../(_http)/body.ts";
import { Text } from "../../../../(_http)/fields.ts";

const Body: v.GenericSchema<Partial<Hooks>> = v.pipe(
  v.partial(v.object({ setup: Text, teardown: Text, check: Text, run: Text })),
  v.check((hooks) => Object.keys(hooks).length > 0, "Name the hooks to approve, each with its text"),
);

export const handler: Handlers = define.handlers({
  async POST({ req, params, state }) {
    await state.daemon.setup.approve(params.id, await readJson(req, Body));
    return Response.json({});
  },
});
