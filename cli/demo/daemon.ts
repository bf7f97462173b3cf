// The demo's daemon: an ordinary one, in a process of its own that sees only the throwaway home.

import { join } from "node:path";
import { Refusal } from "../../core/platform/refusal.ts";
import { selfCommand } from "../../core/self.ts";
import { Api, type List } from "../../protocol/rest.ts";
import type { SessionSummary } from "../../protocol/sessions.ts";
import type { Worktree } from "../../protocol/worktrees.ts";
import { connect } from "../control.ts";
import type { Home } from "./home.ts";

export interface DemoDaemon extends AsyncDisposable {
  url: string;
  token: string;
  api: Api;
  exited: Promise<unknown>;
}

/** Disposing of it ends its sessions, which would otherwise outlive it. */
export async function startDaemon(home: Home, flags: string[]): Promise<DemoDaemon> {
  const { child, printed, url } = await spawn(home, flags);
  const token = printed.match(/^Token: (\S+)$/m)?.[1] ?? "";
  return {
    url,
    token,
    api: new Api({ url, token }),
    exited: child.status,
    async [Symbol.asyncDispose](): Promise<void> {
      // The first daemon may have died, or the user may have revoked its token. A new one and its socket always work.
      await stop(child);
      const last = await spawn(home, []);
      try {
        await endSessions(home);
      } finally {
        await stop(last.child);
      }
    },
  };
}

async function spawn(
  { home, env }: Home,
  flags: string[],
): Promise<{ child: Deno.ChildProcess; printed: string; url: string }> {
  const [program, ...args] = selfCommand(["serve", "--port", "0", "--data-dir", dataDirOf(home), ...flags]);
  // Detached, so that Ctrl-C reaches only the demo, which then takes things apart in order.
  const options = { args, cwd: home, env, clearEnv: true, detached: true, stdin: "null", stdout: "piped" } as const;
  const child = new Deno.Command(program, options).spawn();
  let printed = "";
  for await (const text of child.stdout.pipeThrough(new TextDecoderStream()).values({ preventCancel: true })) {
    printed += text;
    const url = printed.match(/^Listening on (\S+)\n/m)?.[1];
    if (url) return { child, printed, url };
  }
  throw new Refusal("unavailable", "Cannot start the demo: its daemon stopped, for the reason above");
}

async function endSessions({ home }: Home): Promise<void> {
  const api = await connect(dataDirOf(home));
  const { items } = await api.get<List<SessionSummary>>("/sessions");
  const running = items.filter(({ status }) => status !== "exited");
  await Promise.allSettled(running.map(({ id }) => api.delete(`/sessions/${id}`)));
  for (const { id, ports } of (await api.get<List<Worktree>>("/worktrees")).items) {
    const servers = ports.map((port) => api.delete(`/worktrees/${id}/servers/${port}`));
    await Promise.allSettled([api.delete(`/worktrees/${id}/run`), ...servers]);
  }
}

async function stop(child: Deno.ChildProcess): Promise<void> {
  await Promise.try(() => child.kill()).catch(() => {});
  await child.status;
}

function dataDirOf(home: string): string {
  return join(home, ".local/share/arboretum");
}
