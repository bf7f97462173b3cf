import { define, type Handlers } from "../../../../host/define.ts";

export const handler: Handlers = define.handlers({
  POST: async ({ state: { daemon, device } }) => Response.json({ items: await daemon.push.test(device.id) }),
});
