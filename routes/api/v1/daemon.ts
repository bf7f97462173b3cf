import { describeDaemon } from "../../../core/instance_lock.ts";
import { define, type Handlers } from "../../../host/define.ts";

export const handler: Handlers = define.handlers({
  GET: ({ state }) => Response.json(describeDaemon(state.daemon.options)),
});
