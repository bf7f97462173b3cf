import { define, type Handlers } from "../../../../../host/define.ts";

export const handler: Handlers = define.handlers({
  DELETE: async ({ params, state }) => Response.json(await state.daemon.trash.free(params.id)),
});
