import { define, type Handlers } from "../../../../../../host/define.ts";

export const handler: Handlers = define.handlers({
  POST: async ({ params, state }) => Response.json(await state.daemon.backlog.start(params.id)),
});
