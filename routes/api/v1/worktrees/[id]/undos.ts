import { define, type Handlers } from "../../../../../host/define.ts";

export const handler: Handlers = define.handlers({
  GET: ({ params, state }) => Response.json({ items: state.daemon.undos.list(params.id) }),
});
