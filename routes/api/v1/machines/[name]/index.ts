import { define, type Handlers } from "../../../../../host/define.ts";

export const handler: Handlers = define.handlers({
  PATCH: async ({ params, state }) => Response.json(await state.daemon.machines.retry(params.name!)),
  async DELETE({ params, state }) {
    await state.daemon.machines.remove(params.name!);
    return Response.json({});
  },
});
