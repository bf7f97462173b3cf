import { define, type Handlers } from "../../../../../host/define.ts";

export const handler: Handlers = define.handlers({
  DELETE({ params, state: { daemon } }) {
    daemon.usage.liftLimit(params.agent!);
    return Response.json({});
  },
});
