import { define, type Handlers } from "../../../../host/define.ts";
import { readCookie, signedOut } from "../../../(_http)/cookie.ts";

export const handler: Handlers = define.handlers({
  async POST(ctx) {
    const { daemon, device } = ctx.state;
    // A script that signs out keeps its token.
    if (readCookie(ctx)?.deviceId === device.id) await daemon.devices.revoke(device.id);
    return signedOut(ctx);
  },
});
