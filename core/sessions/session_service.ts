// Every session as clients see it: a process, what the agent in it is doing, and the worktree that it is on.

import { isDeepStrictEqual } from "node:util";
import { agentName, isAgent } from "../../protocol/agents.ts";
import type { Controls } from "../../protocol/controls.ts";
import type { Answer } from "../../protocol/dialogs.ts";
import { Emitter } from "../../protocol/emitter.ts";
import { type NewPrompt, type NewSession, NO_AGENT } from "../../protocol/sessions.ts";
import type { ProcessState, SessionSummary } from "../../protocol/sessions.ts";
import { type AgentAdapter, staleDialog } from "../agents/adapter.ts";
import { AgentCatalog, refuseAgentFields } from "../agents/catalog.ts";
import type { Context } from "../context.ts";
import type { History } from "../history/history.ts";
import { newId } from "../platform/ids.ts";
import { type DirectoryLocator, isResponding, notResponding, resolveUserPath } from "../platform/paths.ts";
import { Refusal } from "../platform/refusal.ts";
import type { TerminalProcess } from "../terminal/terminal_process.ts";
import type { TerminalService } from "../terminal/terminal_service.ts";
import type { UsageService } from "../usage/usage_service.ts";
import { AgentLauncher, type SessionPlaces, type SessionRequest } from "./agent_launcher.ts";
import type { AgentSession } from "./agent_session.ts";
import { AgentSessions, type TurnEvent } from "./agent_sessions.ts";
import { checkOffered } from "./conversation_controls.ts";
import { processStateOf } from "./external_sessions.ts";
import { FormerSessions } from "./former_sessions.ts";
import type { Images } from "./images.ts";
import { type PromptQueue, storedPrompt } from "./prompt_queue.ts";
import { cleanPrompt } from "./prompt_text.ts";
import { retryPromptAfter } from "./retry_prompt.ts";
import type { TurnHolds } from "./turn_holds.ts";
import type { Uploads } from "./uploads.ts";

/** How a program ends at a shutdown: by one of these signals, or by catching it and exiting with 128 plus its number. */
const SHUTDOWN_ENDINGS: (string | number | null)[] = ["SIGTERM", "SIGHUP", 143, 129];

export interface SessionDependencies {
  adapters: AgentAdapter[];
  terminals: TerminalService;
  history: History;
  images: Images;
  uploads: Uploads;
  places: SessionPlaces;
  usage: UsageService;
  worktrees: {
    changed: Pick<Emitter<unknown>, "on">;
    removed: Pick<Emitter<unknown>, "on">;
    holding(path: string): { id: string } | undefined;
    resolve(path: string): Promise<{ id: string } | undefined>;
    catchUp(): Promise<void>;
    removals: DirectoryLocator;
  };
}

export class SessionService extends DisposableStack {
  readonly changed: Emitter<SessionSummary> = new Emitter();
  readonly removed: Emitter<string> = new Emitter();
  /** Each `TurnStarted` and `TurnEnded`, of any session. */
  readonly turns: Emitter<TurnEvent>;
  readonly holds: TurnHolds;
  readonly gateConfirmed: Emitter<string> = new Emitter();
  readonly catalog: AgentCatalog;
  readonly former: FormerSessions;
  readonly #context: Context;
  readonly #deps: SessionDependencies;
  readonly #agents: AgentSessions;
  readonly #launcher: AgentLauncher;
  /** What was last announced, so that only a real change is. */
  readonly #announced = new Map<string, SessionSummary>();

  private constructor(context: Context, deps: SessionDependencies) {
    super();
    this.#context = context;
    this.#deps = deps;
    this.catalog = new AgentCatalog(deps.adapters, context.options);
    for (const { gateConfirmed } of deps.adapters) gateConfirmed?.on((id) => this.gateConfirmed.emit(id));
    this.former = new FormerSessions(context);
    this.#agents = this.use(new AgentSessions(context, deps.adapters, deps.terminals, deps.usage));
    this.turns = this.#agents.turns;
    this.holds = this.#agents.holds;
    this.#launcher = new AgentLauncher(context, {
      ...deps,
      adapter: (agentId) => this.catalog.adapter(agentId),
      sessionsOf: (conversationId) => {
        for (const { discovery } of deps.adapters) discovery?.refresh();
        return this.list().filter(({ claudeSessionId }) => claudeSessionId === conversationId);
      },
      end: (id) => this.end(id),
      replace: async (id, successorId) => {
        this.former.remember(id, { successorId });
        // It may have been dismissed meanwhile.
        if (this.find(id)) await this.dismiss(id);
      },
    });
  }

  /** Disposing of it leaves every session running. */
  static async open(context: Context, deps: SessionDependencies): Promise<SessionService> {
    const service = new SessionService(context, deps);
    const agents = service.#agents;
    agents.turns.on((turn) => service.#noteWithdrawnPrompt(turn));
    agents.removed.on(({ id, state }) => service.former.remember(id, { conversationId: state.claudeSessionId }));
    agents.billed.on(({ sessionId, usd }) => {
      const worktreeId = service.find(sessionId)?.worktreeId;
      if (worktreeId) deps.usage.addCost(worktreeId, usd);
    });
    await agents.open();

    // These listen after `agents`, so that a process and its agent are announced as one change.
    const { terminals, worktrees } = deps;
    agents.changed.on((id) => service.#announce(id));
    agents.removed.on(({ id }) => service.#announce(id));
    service.defer(terminals.changed.on(({ state }) => service.#announce(state.id)));
    service.defer(terminals.removed.on((id) => service.#announce(id)));
    for (const event of [worktrees.changed, worktrees.removed]) service.defer(event.on(() => service.#announceMoved()));
    for (const { id } of service.list()) service.#announce(id);
    return service;
  }

  /** Oldest first. */
  list(): SessionSummary[] {
    const ids = new Set(
      [...this.#deps.terminals.list().map(({ state }) => state), ...this.#agents.list()].map(({ id }) => id),
    );
    return [...ids].flatMap((id) => this.find(id) ?? []).sort((a, b) => a.createdAt - b.createdAt);
  }

  find(id: string): SessionSummary | undefined {
    const { terminals } = this.#deps;
    const terminal = terminals.find(id);
    if (terminal) return this.#summarize(terminal.state, { managed: true });
    const external = this.#agents.external?.find(id);
    if (!external) return undefined;
    const shell = terminals.list().find(({ state }) =>
      state.status !== "exited" && state.pid === external.process.parentPid
    );
    return this.#summarize(processStateOf(external), { managed: false, shellId: shell?.state.id });
  }

  get(id: string): SessionSummary {
    const summary = this.find(id);
    if (!summary) throw new Refusal("not_found", `There is no session "${id}"`);
    return summary;
  }

  isLive(conversationId: string): boolean {
    return this.#agents.holding(conversationId).some(({ isRunning }) => isRunning);
  }

  /** Undefined for a shell. */
  agent(id: string): AgentSession | undefined {
    return this.#agents.find(this.get(id).id);
  }

  /** An agent that runs in a terminal of ours. `action` completes "Cannot … session". */
  controlledAgent(id: string, action: string): AgentSession {
    const agent = this.agent(id);
    const { managed, terminalOnly } = this.get(id);
    if (terminalOnly) {
      throw new Refusal("conflict", `Cannot ${action} this session: its state is unknown. Use its terminal`);
    }
    if (managed && agent?.isRunning) return agent;
    const reason = !agent ? "it is a shell" : agent.isRunning ? "it runs in another terminal" : "it has exited";
    throw new Refusal("conflict", `Cannot ${action} this session: ${reason}`);
  }

  queueOf(id: string): PromptQueue {
    const queue = this.agent(id)?.queue;
    if (!queue) throw new Refusal("not_found", "A shell has no queue of prompts");
    return queue;
  }

  terminal(id: string): TerminalProcess {
    if (this.get(id).managed) return this.#deps.terminals.get(id);
    throw new Refusal("conflict", `Cannot attach to session "${id}": it runs in another terminal`);
  }

  /** If a session has that `id` already, it is the answer, and nothing is started. */
  async create(request: SessionRequest, id: string = newId()): Promise<SessionSummary> {
    const { terminals, worktrees } = this.#deps;
    const { command, cols, rows, resume } = request;
    if (terminals.find(id)) return this.get(id);
    // The directory may be in a worktree that was made a moment ago.
    await worktrees.catchUp();
    const terminalAgent = this.catalog.terminalAgent(command);
    if (isAgent(command) && !terminalAgent) {
      this.catalog.assertKnown(command, "command");
      const cwd = await this.#directory(resume ? {} : request);
      const { text: prompt, imagePaths } = this.#withFiles(command, { ...request, text: request.prompt ?? "" });
      const text = resume ? "" : prompt;
      if (text && !request.readOnly && !this.#deps.usage.limitOf(command)) {
        await this.holds.holdPrompt({ sessionId: id, text, worktreeId: (await worktrees.resolve(cwd))?.id });
      }
      await this.#launcher.launch(id, cwd, { ...request, prompt }, imagePaths);
    } else {
      const shell = command === "bash" ? ["bash"] : [this.#context.options.env.SHELL || "/bin/sh", "-l"];
      refuseAgentFields(command, terminalAgent ? { ...request, prompt: undefined } : request);
      const argv = terminalAgent?.argv(cleanPrompt(request.prompt ?? "")) ?? shell;
      const cwd = await this.#directory(request);
      const { env } = await this.#deps.places.additionsFor(cwd);
      await terminals.spawn({ id, command, argv, env, cwd, cols, rows });
    }
    return this.get(id);
  }

  /** A `promptId` that the session has been given before queues nothing more. */
  async prompt(id: string, request: NewPrompt, promptId?: string): Promise<{ queued: boolean }> {
    const agent = this.controlledAgent(id, "send a prompt to");
    const { text, imagePaths } = this.#withFiles(this.get(id).command, request);
    if (!text && imagePaths.length === 0) throw new Refusal("invalid", "Cannot send an empty prompt");
    return await agent.prompt(storedPrompt(text, imagePaths, promptId));
  }

  /** For a session that starts later, so that the user hears now what would keep it from starting. */
  async checkStart(request: NewSession): Promise<void> {
    await this.catalog.assertStartable(request);
    this.#withFiles(request.command, { ...request, text: request.prompt ?? "" });
  }

  async changeControls(id: string, controls: Controls): Promise<{ pending: boolean }> {
    const agent = this.controlledAgent(id, "change");
    const { command, cwd } = this.get(id);
    const options = await this.catalog.options(command, cwd);
    if (options.onlyAtStart) {
      throw new Refusal(
        "conflict",
        `Cannot change this session: ${agentName(command)} takes a model only at its start`,
      );
    }
    checkOffered(options, controls, agent.state);
    return await agent.controls.change(controls);
  }

  async answerDialog(id: string, answer: Answer, by: { id: string; name: string }): Promise<void> {
    const agent = this.#agents.find(id);
    if (!agent?.isRunning) throw staleDialog(this.find(id)?.status === "running" ? undefined : "its session has ended");
    await agent.submitAnswer(answer, by);
  }

  async retryFailedTurn(id: string): Promise<void> {
    const agent = this.controlledAgent(id, "retry");
    const page = await this.#deps.history.conversations.page({ claudeSessionId: agent.state.claudeSessionId ?? "" });
    await agent.retry(retryPromptAfter(page?.entries ?? []));
  }

  /** Resolves once it has exited. */
  async end(id: string): Promise<void> {
    await (this.get(id).managed ? this.#deps.terminals.get(id).end() : this.#agents.external?.end(id));
  }

  /** Forgets one that has exited. */
  async dismiss(id: string): Promise<void> {
    const { managed, status } = this.get(id);
    if (status !== "exited") throw new Refusal("conflict", `Cannot forget session "${id}": it is running`);
    if (managed) await this.#deps.terminals.forget(id);
    else this.#agents.external?.forget(id);
  }

  /** Its files are named at the end of its text. */
  #withFiles(agentId: string, { text, images = [], files = [] }: NewPrompt): { text: string; imagePaths: string[] } {
    const mentions = files.map((id) => this.catalog.mention(agentId, this.#deps.uploads.path(id)));
    return {
      text: cleanPrompt(mentions.length > 0 ? `${text.trim()}\n\n${mentions.join("\n")}` : text),
      imagePaths: images.map((id) => this.#deps.images.path(id)),
    };
  }

  async #directory({ worktreeId, cwd }: Pick<NewSession, "worktreeId" | "cwd">): Promise<string> {
    const { home } = this.#context.options;
    const path = worktreeId ? await this.#deps.places.directoryOf(worktreeId) : resolveUserPath(cwd ?? "~", home);
    if (!await isResponding(path)) throw new Refusal("conflict", notResponding(path), "not_responding");
    return path;
  }

  #summarize(process: ProcessState, more: Pick<SessionSummary, "managed" | "shellId">): SessionSummary {
    const agent = this.#agents.find(process.id);
    const stopped = process.stopped || (agent?.rows.exit.get()?.isUsersChoice ?? false);
    const wasShutDown = agent !== undefined && !stopped &&
      SHUTDOWN_ENDINGS.includes(process.signal ?? process.exitCode);
    const cutShort = process.cutShort || wasShutDown;
    return {
      ...process,
      ...agent?.state ?? NO_AGENT,
      ...more,
      ...!agent && isAgent(process.command) && { terminalOnly: true },
      ...agent?.rows.readOnly.get() && { readOnly: true },
      ...this.#placeOf({ ...process, cwd: agent?.rows.identity.get()?.cwd ?? process.cwd }),
      stopped,
      cutShort,
    };
  }

  /** One that has exited stays with its own worktree, though that was removed and another has taken its path. */
  #placeOf({ cwd, status, createdAt }: ProcessState): Pick<SessionSummary, "cwd" | "worktreeId"> {
    const { worktrees } = this.#deps;
    const now = status === "exited"
      ? worktrees.removals.locate(cwd, createdAt)
      : { state: "present", path: cwd } as const;
    if (now.state !== "present") return { cwd, worktreeId: null };
    return { cwd: now.path, worktreeId: worktrees.holding(now.path)?.id ?? null };
  }

  #noteWithdrawnPrompt({ session, event }: TurnEvent): void {
    const { claudeSessionId } = session.state;
    if (event.type !== "TurnEnded" || !event.withdrawnPrompt || !claudeSessionId) return;
    this.#deps.history.conversations.markWithdrawn(claudeSessionId, event.withdrawnPrompt)
      .catch(this.#context.log.failure("session.save", { sessionId: session.id }));
  }

  #announceMoved(): void {
    for (const session of this.#announced.values()) {
      if (session.worktreeId !== this.#placeOf(session).worktreeId) this.#announce(session.id);
    }
  }

  #announce(id: string): void {
    const summary = this.find(id);
    if (!summary) {
      if (this.#announced.delete(id)) this.removed.emit(id);
    } else if (!isDeepStrictEqual(summary, this.#announced.get(id))) {
      this.#announced.set(id, structuredClone(summary));
      this.changed.emit(summary);
    }
  }
}
