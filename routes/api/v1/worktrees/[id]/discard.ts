import * as v from "valibot";
import { discard } from "../../../../../core/worktrees/checkpoints/discard.ts";
import { define, type Handlers } from "../../../../../host/define.ts";
import type { Discard } from "../../../../../protocol/turns.ts";
import { readJson } from "../../../../(_http)/body.ts";
import { Name } from "../../../../(_http)/fields.ts";

const Body: v.GenericSchema<Discard> = v.object({
  path: Name,
  hunk: v.optional(v.object({
    version: Name,
    side: v.picklist(["old", "new"]),
    line: v.pipe(v.number(), v.integer(), v.minValue(1)),
  })),
});

export const handler: Handlers = define.handlers({
  POST: async ({ req, params, state }) =>
    Response.json(await discard(state.daemon, params.id, await readJson(req, Body))),
});
