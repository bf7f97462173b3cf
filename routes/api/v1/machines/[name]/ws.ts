// Another machine's WebSocket, for its terminals. Each page has one of its own, so flow control works end to end.

import { define, type Handlers } from "../../../../../host/define.ts";
import { serveSocket } from "../../../../(_http)/socket.ts";

export const handler: Handlers = define.handlers({
  async GET(ctx) {
    const online = ctx.state.daemon.machines.get(ctx.params.name!).requireOnline();
    const { TerminalRelay } = await import("../../../../../core/machines/terminal_relay.ts");
    return serveSocket(ctx, (transport) => new TerminalRelay(online, transport));
  },
});
