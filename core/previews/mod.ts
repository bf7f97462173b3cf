// Running a worktree's application, finding its servers, and previewing them.

import type { Devices } from "../auth/devices.ts";
import type { Context } from "../context.ts";
import type { SessionService } from "../sessions/session_service.ts";
import type { TerminalService } from "../terminal/terminal_service.ts";
import type { Dependencies } from "../worktrees/dependencies.ts";
import { type OpenPreviewListener, type OtherMachines, Previews } from "./previews.ts";
import { Runs } from "./runs.ts";
import { Servers } from "./servers.ts";

export interface PreviewServices {
  servers: Servers;
  runs: Runs;
  previews: Previews;
}

interface Sources extends Dependencies {
  devices: Devices;
  sessions: SessionService;
  terminals: TerminalService;
  openListener: OpenPreviewListener;
  machines: OtherMachines;
}

/** `stack` closes them. Run scripts and servers go on. */
export function openPreviewServices(context: Context, stack: AsyncDisposableStack, deps: Sources): PreviewServices {
  const servers = stack.use(new Servers(context, deps));
  const runs = stack.use(new Runs(deps, servers));
  runs.endOrphans().catch(context.log.failure("run.recover"));
  return { servers, runs, previews: stack.use(new Previews(context, { ...deps, servers, runs })) };
}
