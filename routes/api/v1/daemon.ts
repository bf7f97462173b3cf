import { availableParallelism } from "node:os";
import { describeDaemon } from "../../../core/instance_lock.ts";
import { define, type Handlers } from "../../../host/define.ts";

export const handler: Handlers = define.handlers({
  GET({ state }) {
    const { available, free } = Deno.systemMemoryInfo();
    const room = { load: Deno.loadavg()[0], cores: availableParallelism(), freeMemoryBytes: available || free };
    return Response.json({ ...describeDaemon(state.daemon.options), ...room });
  },
});
