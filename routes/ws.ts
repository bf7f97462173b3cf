// The WebSocket, which carries one `Connection`.

import { Connection } from "../core/live/connection.ts";
import { define, type Handlers } from "../host/define.ts";
import { serveSocket } from "./(_http)/socket.ts";

export const handler: Handlers = define.handlers({
  GET: (ctx) => serveSocket(ctx, (transport) => new Connection(ctx.state.daemon, ctx.state.device, transport)),
});
