import { readSettings } from "../../../../../core/repos/settings.ts";
import { define, type Handlers } from "../../../../../host/define.ts";

export const handler: Handlers = define.handlers({
  GET: async ({ params, state }) => Response.json(await readSettings(state.daemon.repos.tracker(params.id))),
});
