// Real shims under a `Sessions` in the test's own process, with no daemon around them.

import type { Context } from "../../core/context.ts";
import type { TerminalProcess } from "../../core/terminal/terminal_process.ts";
import { TerminalService } from "../../core/terminal/terminal_service.ts";
import type { Screen } from "../../core/terminal/shim/protocol.ts";
import { Sandbox } from "./sandbox.ts";
import { until } from "./until.ts";

/** Disposing of it ends its sessions. */
export class ShimSandbox extends Sandbox {
  sessions!: TerminalService;
  parts!: Context;

  static async open(): Promise<ShimSandbox> {
    const sandbox = new ShimSandbox();
    sandbox.parts = await sandbox.context();
    sandbox.sessions = await TerminalService.open(sandbox.parts);
    sandbox.defer(async () => {
      await Promise.allSettled(sandbox.sessions.list().map((session) => session.end()));
      await sandbox.sessions[Symbol.asyncDispose]();
    });
    return sandbox;
  }

  /** Does what a restart of the daemon does, running `meanwhile` while there is none. */
  async reopen(meanwhile?: () => unknown): Promise<void> {
    await this.sessions[Symbol.asyncDispose]();
    await meanwhile?.();
    this.sessions = await TerminalService.open(this.parts);
  }

  run(script: string): Promise<TerminalProcess> {
    return this.sessions.spawn({ command: "bash", argv: ["bash", "-c", script], cwd: this.home, cols: 80, rows: 24 });
  }

  /** Runs a script to its end, and returns the lines that it left on the screen. */
  async output(script: string): Promise<string[]> {
    const session = await this.run(script);
    await this.untilExited(session);
    return (await session.screen()).lines.filter(Boolean);
  }

  async untilExited(session: TerminalProcess) {
    await until("the exit", this.sessions.changed, () => session.state.status === "exited");
    return session.state;
  }
}

export function untilLine(session: TerminalProcess, line: string): Promise<Screen> {
  let screen: Screen | undefined;
  return until(() => `"${line}" in:\n${screen?.lines.join("\n")}`, session.screenChanged, async () => {
    const seen = screen = await session.screen();
    return seen.lines.includes(line) && seen;
  });
}

function ps(field: string, pid: number): string {
  const { stdout } = new Deno.Command("ps", { args: ["-o", `${field}=`, "-p", String(pid)] }).outputSync();
  return new TextDecoder().decode(stdout).trim();
}

export function shimOf({ pid }: { pid: number | null }): number {
  const parent = Number(ps("ppid", pid!));
  if (!(parent > 1)) throw new Error(`Process ${pid} has no shim`);
  return parent;
}

/** A process that is not ours announces nothing, so this looks again and again. */
export function untilGone(pid: number): Promise<unknown> {
  const ticks = {
    on(look: () => void) {
      const timer = setInterval(look, 20);
      return () => clearInterval(timer);
    },
  };
  return until(`process ${pid} to go`, ticks, () => /^(Z|$)/.test(ps("stat", pid)));
}
