import { define, type Handlers } from "../../../../host/define.ts";

export const handler: Handlers = define.handlers({
  async POST({ state: { daemon } }) {
    await daemon.servers.catchUp();
    return Response.json(await daemon.disk.measure());
  },
});
