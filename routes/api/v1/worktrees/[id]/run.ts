import { define, type Handlers } from "../../../../../host/define.ts";

export const handler: Handlers = define.handlers({
  GET: async ({ params, state }) => Response.json(await state.daemon.runs.report(params.id)),
  POST: async ({ params, state }) => Response.json(await state.daemon.runs.start(params.id)),
  DELETE: async ({ params, state }) => Response.json(await state.daemon.runs.stop(params.id)),
});
