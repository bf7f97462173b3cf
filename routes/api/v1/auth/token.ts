import { define, type Handlers } from "../../../../host/define.ts";

export const handler: Handlers = define.handlers({
  POST: async ({ state }) => Response.json({ token: await state.daemon.credentials.replaceToken() }),
});
