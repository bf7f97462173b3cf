import { define, type Handlers } from "../../../../host/define.ts";

export const handler: Handlers = define.handlers({
  GET: ({ state }) => Response.json({ items: state.daemon.push.pushLog.list() }),
});
