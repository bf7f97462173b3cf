import * as v from "valibot";
import { deviceName } from "../../../../core/auth/device_name.ts";
import { define, type Handlers } from "../../../../host/define.ts";
import { readJson } from "../../../(_http)/body.ts";
import { signedIn } from "../../../(_http)/cookie.ts";

const Body = v.object({ code: v.string() });

export const handler: Handlers = define.handlers({
  async POST(ctx) {
    const { code } = await readJson(ctx.req, Body);
    const name = deviceName(ctx.req.headers.get("user-agent") ?? "");
    return signedIn(ctx, await ctx.state.daemon.pairing.redeem(code, name));
  },
});
