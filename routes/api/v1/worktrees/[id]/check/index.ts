import { define, type Handlers } from "../../../../../../host/define.ts";

export const handler: Handlers = define.handlers({
  GET: async ({ params, state }) => Response.json(await state.daemon.checks.report(params.id)),
  async POST({ params, state: { daemon: { checks } } }) {
    await checks.runner.request(params.id);
    return Response.json(await checks.report(params.id));
  },
  async DELETE({ params, state: { daemon: { checks } } }) {
    await checks.runner.stop(params.id);
    return Response.json(await checks.report(params.id));
  },
});
