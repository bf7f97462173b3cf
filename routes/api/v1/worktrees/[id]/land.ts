import * as v from "valibot";
import { undoLastOf } from "../../../../../core/landing/take_back.ts";
import { land } from "../../../../../core/worktrees/landing.ts";
import { define, type Handlers } from "../../../../../host/define.ts";
import type { Landing } from "../../../../../protocol/changes.ts";
import { readJson } from "../../../../(_http)/body.ts";
import { LandMethod, Name, Text } from "../../../../(_http)/fields.ts";

const Body: v.GenericSchema<Landing> = v.object({
  method: LandMethod,
  message: v.optional(Text),
  withoutIncoming: v.optional(v.boolean()),
  version: v.optional(Name),
});

export const handler: Handlers = define.handlers({
  POST: async ({ req, params, state }) => Response.json(await land(state.daemon, params.id, await readJson(req, Body))),
  async DELETE({ params, state }) {
    await undoLastOf(state.daemon, params.id);
    return Response.json({});
  },
});
