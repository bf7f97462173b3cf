import { define, type Handlers } from "../../../../host/define.ts";

export const handler: Handlers = define.handlers({
  GET: async ({ state }) => Response.json({ items: await state.daemon.sessions.catalog.describe() }),
});
