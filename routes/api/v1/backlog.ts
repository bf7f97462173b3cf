import * as v from "valibot";
import { define, type Handlers } from "../../../host/define.ts";
import { type BacklogSettings, MAX_AGENTS } from "../../../protocol/backlog.ts";
import { readJson } from "../../(_http)/body.ts";
import { Name } from "../../(_http)/fields.ts";

const Body: v.GenericSchema<Partial<BacklogSettings>> = v.partial(v.object({
  maxAgents: v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(MAX_AGENTS)),
  order: v.array(Name),
}));

export const handler: Handlers = define.handlers({
  GET: ({ state }) => Response.json(state.daemon.backlog.settings),
  async PATCH({ req, state: { daemon: { backlog } } }) {
    await backlog.change(await readJson(req, Body));
    return Response.json(backlog.settings);
  },
});
