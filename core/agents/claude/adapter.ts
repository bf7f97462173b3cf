// The Claude adapter, as the rest of the daemon sees it.

import type { Answer } from "../../../protocol/dialogs.ts";
import type { Emitter } from "../../../protocol/emitter.ts";
import type { AgentState, NewPrompt, NewSession, ProcessState } from "../../../protocol/sessions.ts";
import { within } from "../../platform/within.ts";
import type { Context } from "../../context.ts";
import { Refusal } from "../../platform/refusal.ts";
import type { TerminalProcess } from "../../terminal/terminal_process.ts";
import type { TerminalService } from "../../terminal/terminal_service.ts";
import type { Agent } from "./driver.ts";
import { Agents } from "./agents.ts";
import { staleDialog } from "../../sessions/choice.ts";
import { endProcess, processStateOf } from "./external.ts";
import type { History } from "../../history/history.ts";
import type { HookEvent, HookReply } from "./hooks/events.ts";
import { writeHookScript } from "./hooks/script.ts";
import { interrupt } from "./interrupt.ts";
import { type PromptQueue, storedPrompt } from "../../sessions/prompt_queue.ts";
import { cleanPrompt } from "../../sessions/prompt_text.ts";
import { Starter } from "../../sessions/agent_launcher.ts";

/** The most that a first look at every session can add to the daemon's start. */
const FIRST_LOOK_MS = 500;
/** A prompt for an idle session that is not sent in this time is reported as queued. */
const DELIVERY_MS = 5000;

export interface ClaudeParts {
  sessions: TerminalService;
  history: History;
  images?: { path(id: string): string };
}

export class Claude implements AsyncDisposable {
  /** A session's id, ours or external, when its state has changed or it has come or gone. */
  readonly changed: Emitter<string>;
  readonly #context: Context;
  readonly #parts: ClaudeParts;
  readonly #agents: Agents;
  readonly #starter: Starter;

  private constructor(context: Context, parts: ClaudeParts) {
    const { sessions } = this.#parts = parts;
    this.#context = context;
    this.#agents = new Agents(context, sessions, parts.history);
    this.changed = this.#agents.changed;
    this.#starter = new Starter(context, {
      ...parts,
      holders: (claudeSessionId) => {
        this.#agents.registry.refresh();
        return this.#agents.holding(claudeSessionId).map(({ id }) => id);
      },
      end: (id) => sessions.find(id)?.end() ?? this.endExternal(id),
      expectTurn: (id) => this.#agents.find(id)?.expectTurn(),
    });
  }

  static async start(context: Context, parts: ClaudeParts): Promise<Claude> {
    // On a full disk the last start's script will do, and without one, dialogs are read from the screen.
    await writeHookScript(context.options.dataDir).catch(context.log.failure("hook.write"));
    const claude = new Claude(context, parts);
    await within(FIRST_LOOK_MS, Promise.all(claude.#agents.list().map((agent) => agent.look())));
    return claude;
  }

  /** `cwd` is absolute. With `resume` it is ignored. */
  launch(request: NewSession): Promise<TerminalProcess> {
    return this.#starter.start(request);
  }

  state(sessionId: string): AgentState | undefined {
    return this.#agents.find(sessionId)?.state;
  }

  external(): (ProcessState & AgentState & { shellId?: string })[] {
    const live = this.#parts.sessions.list().map(({ state }) => state).filter(({ status }) => status !== "exited");
    return this.#agents.external().map(({ agent, entry }) => ({
      ...processStateOf(entry),
      ...agent.state,
      shellId: live.find(({ pid }) => pid === entry.parent)?.id,
    }));
  }

  async endExternal(sessionId: string): Promise<void> {
    const entry = this.#agents.external().find(({ agent }) => agent.id === sessionId)?.entry;
    if (!entry) return;
    await endProcess(entry);
    this.#context.log.record("external.ended", { sessionId, pid: entry.pid });
    this.#agents.registry.refresh(entry.pid);
  }

  isLive(claudeSessionId: string): boolean {
    return this.#agents.holding(claudeSessionId).length > 0;
  }

  /** `sessionId` comes with the hooks of a session of ours. `closed` aborts when Claude stops listening. */
  async hear(sessionId: string | undefined, event: HookEvent, closed: AbortSignal): Promise<HookReply> {
    const agent = sessionId ? this.#agents.find(sessionId) : this.#externalAgent(event);
    return await agent?.hear(event, closed) ?? {};
  }

  async answer(sessionId: string, answer: Answer, by: { id: string; name: string }): Promise<void> {
    const agent = this.#agents.find(sessionId);
    if (!agent) throw staleDialog();
    const kind = agent.state.dialog?.kind;
    const { option, text } = await agent.answer(answer);
    const what = { dialogId: answer.dialogId, kind, intent: option?.intent ?? "answers", withText: text !== undefined };
    this.#context.log.record("dialog.answered", { sessionId, ...what, deviceId: by.id, device: by.name });
  }

  async prompt(sessionId: string, { text, images = [] }: NewPrompt): Promise<{ queued: boolean }> {
    const { agent, queue } = this.#typeable(sessionId, "send a prompt to");
    const prompt = storedPrompt(cleanPrompt(text), images.map((id) => this.#imagePath(id)));
    if (!prompt.text && images.length === 0) throw new Refusal("invalid", "Cannot send an empty prompt");
    const isNext = agent.state.activity === "idle" && agent.state.queue.length === 0;
    await queue.add(prompt);
    if (!isNext) return { queued: true };

    const isQueued = (): boolean => agent.state.queue.some(({ id }) => id === prompt.id);
    const sent = Promise.withResolvers<void>();
    await within(DELIVERY_MS, sent.promise).finally(agent.changed.on(() => isQueued() || sent.resolve()));
    return { queued: isQueued() };
  }

  async cancelPrompt(sessionId: string, promptId: string): Promise<void> {
    const queue = this.#agents.find(sessionId)?.queue;
    if (!queue) throw new Refusal("not_found", `Cannot cancel prompt "${promptId}": it is not queued`);
    await queue.cancel(promptId);
  }

  async interrupt(sessionId: string): Promise<void> {
    const { terminal } = this.#typeable(sessionId, "interrupt");
    await interrupt(terminal, () => this.#agents.entryOf(sessionId, true));
  }

  markRead(sessionId: string): Promise<void> {
    return Promise.resolve(this.#agents.find(sessionId)?.markRead());
  }

  /** Held requests go back to their terminals. */
  [Symbol.asyncDispose](): Promise<void> {
    return Promise.resolve(this.#agents[Symbol.dispose]());
  }

  /** Holding a hook would stall a script, and a session of ours has hooks of its own. */
  #externalAgent({ session_id }: HookEvent): Agent | undefined {
    this.#agents.registry.refresh();
    if (this.#agents.holding(session_id).length !== 1) return undefined;
    return this.#agents.external().find(({ entry }) => entry.sessionId === session_id && entry.entrypoint === "cli")
      ?.agent;
  }

  #typeable(sessionId: string, action: string): { agent: Agent; queue: PromptQueue; terminal: TerminalProcess } {
    const [agent, terminal] = [this.#agents.find(sessionId), this.#parts.sessions.find(sessionId)];
    if (agent?.queue && terminal && terminal.state.status !== "exited") return { agent, queue: agent.queue, terminal };
    const reason = !terminal ? "it runs in another terminal" : agent ? "it has exited" : "it is a shell";
    throw new Refusal("conflict", `Cannot ${action} session "${sessionId}": ${reason}`);
  }

  #imagePath(id: string): string {
    const path = this.#parts.images?.path(id);
    if (!path) throw new Refusal("not_found", `There is no image "${id}"`);
    return path;
  }
}
