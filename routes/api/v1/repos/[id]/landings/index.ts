import * as v from "valibot";
import { joinQueue } from "../../../../../../core/landing/join.ts";
import { listLandings } from "../../../../../../core/landing/take_back.ts";
import { define, type Handlers } from "../../../../../../host/define.ts";
import type { NewLandings } from "../../../../../../protocol/landings.ts";
import { readJson } from "../../../../../(_http)/body.ts";
import { LandMethod, Name, Text } from "../../../../../(_http)/fields.ts";

const Body: v.GenericSchema<NewLandings> = v.object({
  worktreeIds: v.pipe(v.array(Name), v.minLength(1), v.maxLength(100)),
  versions: v.optional(v.record(Name, Name)),
  method: v.optional(LandMethod),
  messages: v.optional(v.record(Name, v.pipe(Text, v.maxLength(8000)))),
  fix: v.optional(v.boolean()),
  withoutIncoming: v.optional(v.boolean()),
  after: v.optional(Name),
});

export const handler: Handlers = define.handlers({
  GET: async ({ params, state }) => Response.json({ items: await listLandings(state.daemon, params.id) }),
  async POST({ req, params, state }) {
    return Response.json({ items: await joinQueue(state.daemon, params.id, await readJson(req, Body)) });
  },
});
