import { define, type Handlers } from "../../../host/define.ts";

export const handler: Handlers = define.handlers({
  POST: async ({ req, state: { daemon, device } }) =>
    Response.json(await daemon.pairing.offer(device.id, req.headers.get("origin")), { status: 201 }),
});
