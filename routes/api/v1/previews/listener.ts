import { define, type Handlers } from "../../../../host/define.ts";

export const handler: Handlers = define.handlers({
  POST: async ({ state }) => Response.json(await state.daemon.previews.listen()),
});
