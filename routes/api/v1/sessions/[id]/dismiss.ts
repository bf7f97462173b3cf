import { define, type Handlers } from "../../../../../host/define.ts";

export const handler: Handlers = define.handlers({
  async POST({ params, state }) {
    await state.daemon.terminals.forget(params.id);
    return Response.json({});
  },
});
