// Every session as clients see it: a process, what Claude is doing in it, and the worktree that it is on.

import { isDeepStrictEqual } from "node:util";
import { Emitter } from "../../protocol/emitter.ts";
import {
  type AgentState,
  type NewPrompt,
  type NewSession,
  NO_AGENT,
  type ProcessState,
} from "../../protocol/sessions.ts";
import type { SessionSummary } from "../../protocol/sessions.ts";
import type { Claude } from "../agents/claude/adapter.ts";
import type { Context } from "../context.ts";
import { resolveUserPath } from "../platform/paths.ts";
import { Refusal } from "../platform/refusal.ts";
import type { TerminalProcess } from "../terminal/terminal_process.ts";
import type { TerminalService } from "../terminal/terminal_service.ts";
import type { Worktrees } from "../worktrees/worktrees.ts";

interface Parts {
  sessions: TerminalService;
  claude: Claude;
  worktrees: Worktrees;
}

export class SessionService {
  readonly changed: Emitter<SessionSummary> = new Emitter();
  readonly removed: Emitter<string> = new Emitter();
  readonly #context: Context;
  readonly #parts: Parts;
  /** What was last announced, so that only a real change is. */
  readonly #announced: Map<string, SessionSummary>;

  constructor(context: Context, parts: Parts) {
    this.#context = context;
    this.#parts = parts;
    this.#announced = new Map(this.list().map((summary) => [summary.id, structuredClone(summary)]));

    const { sessions, claude, worktrees } = parts;
    sessions.changed.on(({ state }) => this.#announce(state.id));
    sessions.removed.on((id) => this.#announce(id));
    claude.changed.on((id) => this.#announce(id));
    worktrees.changed.on(() => this.#announceMoved());
    worktrees.removed.on(() => this.#announceMoved());
  }

  /** Oldest first. */
  list(): SessionSummary[] {
    const { sessions, claude } = this.#parts;
    return [
      ...sessions.list().map(({ state }) => this.#ours(state)),
      ...claude.external().map((state) => this.#summary(state, false)),
    ].sort((a, b) => a.createdAt - b.createdAt);
  }

  get(id: string): SessionSummary {
    const summary = this.#find(id);
    if (!summary) throw new Refusal("not_found", `There is no session "${id}"`);
    return summary;
  }

  terminal(id: string): TerminalProcess {
    if (!this.get(id).managed) {
      throw new Refusal("conflict", `Cannot attach to session "${id}": it runs in another terminal`);
    }
    return this.#parts.sessions.get(id);
  }

  prompt(id: string, prompt: NewPrompt): Promise<{ queued: boolean }> {
    return this.#parts.claude.prompt(id, prompt);
  }

  async create(request: NewSession): Promise<SessionSummary> {
    const { sessions, claude } = this.#parts;
    const { command, cols, rows, resume } = request;
    // The directory may be in a worktree that was made a moment ago.
    await this.#parts.worktrees.catchUp();
    if (command === "claude") {
      const session = await claude.launch({ ...request, cwd: resume ? undefined : this.#directory(request) });
      return this.get(session.state.id);
    }
    const claudeOnly = (["prompt", "permissionMode", "resume"] as const).find((field) => request[field]);
    if (claudeOnly) throw new Refusal("invalid", `Cannot start "${command}" with ${claudeOnly}: only claude takes it`);
    const argv = command === "bash" ? ["bash"] : [this.#context.options.env.SHELL || "/bin/sh", "-l"];
    const session = await sessions.spawn({ command, argv, cwd: this.#directory(request), cols, rows });
    return this.get(session.state.id);
  }

  /** Resolves once it has exited. */
  async end(id: string): Promise<void> {
    const { sessions, claude } = this.#parts;
    await (this.get(id).managed ? sessions.get(id).end() : claude.endExternal(id));
  }

  #directory({ worktreeId, cwd }: NewSession): string {
    if (worktreeId) return this.#parts.worktrees.get(worktreeId).path;
    return resolveUserPath(cwd ?? "~", this.#context.options.home);
  }

  #find(id: string): SessionSummary | undefined {
    const session = this.#parts.sessions.find(id);
    if (session) return this.#ours(session.state);
    const external = this.#parts.claude.external().find((state) => state.id === id);
    return external && this.#summary(external, false);
  }

  #ours(state: ProcessState): SessionSummary {
    return this.#summary({ ...state, ...this.#parts.claude.state(state.id) ?? NO_AGENT }, true);
  }

  #summary(state: ProcessState & AgentState, managed: boolean): SessionSummary {
    return { ...state, managed, worktreeId: this.#worktreeOf(state.cwd) };
  }

  #worktreeOf(cwd: string): string | null {
    return this.#parts.worktrees.holding(cwd)?.id ?? null;
  }

  #announceMoved(): void {
    for (const { id, cwd, worktreeId } of this.#announced.values()) {
      if (worktreeId !== this.#worktreeOf(cwd)) this.#announce(id);
    }
  }

  #announce(id: string): void {
    const summary = this.#find(id);
    if (!summary) {
      if (this.#announced.delete(id)) this.removed.emit(id);
    } else if (!isDeepStrictEqual(summary, this.#announced.get(id))) {
      this.#announced.set(id, structuredClone(summary));
      this.changed.emit(summary);
    }
  }
}
