import { define, type Handlers } from "../../../../../host/define.ts";

export const handler: Handlers = define.handlers({
  GET: async ({ params, state }) => Response.json({ items: await state.daemon.turns.ofConversation(params.id) }),
});
