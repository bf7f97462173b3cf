import { keepAttempt } from "../../../../../core/backlog/attempts.ts";
import { define, type Handlers } from "../../../../../host/define.ts";

export const handler: Handlers = define.handlers({
  POST: async ({ params, state }) => Response.json(await keepAttempt(state.daemon, params.id)),
});
