// The sessions that work in a worktree.

import pLimit, { type LimitFunction } from "p-limit";
import { agentName, agentOf, agentSessionIn, DEFAULT_AGENT } from "../../protocol/agents.ts";
import type { Delivery } from "../../protocol/changes.ts";
import type { Dialog } from "../../protocol/dialogs.ts";
import type { Emitter } from "../../protocol/emitter.ts";
import type { NewPrompt, NewSession, SessionSummary } from "../../protocol/sessions.ts";
import type { Worktree } from "../../protocol/worktrees.ts";
import type { AgentCatalog } from "../agents/catalog.ts";
import type { TaskStart } from "../repos/records.ts";
import { refuse } from "./refuse.ts";

/** A session that waits at one of these goes on with its turn once it is answered. */
const MID_TURN = new Set<Dialog["kind"] | undefined>(["permission", "question", "plan"]);

/** A queued prompt that is no longer in the queue was either sent or cancelled. For this long, take it as sent. */
const REPEAT_MS = 10_000;

const SETUP_STATES: Partial<Record<NonNullable<Worktree["setup"]>, string>> = {
  running: "is still running. Wait for it, or stop it",
  failed: "failed. Retry it or skip it first",
  unapproved: "needs your approval. Approve it or skip it first",
};

interface Told extends Delivery {
  text: string;
  at: number;
}

export interface Telling {
  /** The conversation to tell, which is resumed if it has ended. */
  conversationId?: string;
  /** An id. The same one again sends nothing, even after a restart. */
  requestId?: string;
}

interface Inbox {
  inTurn: LimitFunction;
  last?: Told;
}

export interface SessionAccess {
  sessions: {
    list(): SessionSummary[];
    create(request: NewSession, id?: string): Promise<SessionSummary>;
    checkStart?(request: NewSession): Promise<void>;
    end(id: string): Promise<void>;
    prompt(sessionId: string, prompt: NewPrompt, promptId?: string): Promise<{ queued: boolean }>;
    agent?(id: string): { stopTurn(): Promise<void> } | undefined;
    readonly gateConfirmed?: Emitter<string>;
    readonly catalog?: Pick<AgentCatalog, "hasGate">;
  };
}

interface Sources extends SessionAccess {
  worktrees: { get(id: string): Pick<Worktree, "id" | "setup" | "agent"> };
}

export class WorktreeSessions {
  readonly #deps: Sources;
  /** Deliveries to a worktree take turns, so that the second finds the agent that the first started. */
  readonly #inboxes = new Map<string, Inbox>();

  constructor(deps: Sources) {
    this.#deps = deps;
  }

  get gateConfirmed(): Emitter<string> | undefined {
    return this.#deps.sessions.gateConfirmed;
  }

  liveIn(worktreeId: string): SessionSummary[] {
    return this.#deps.sessions.list().filter((it) => it.worktreeId === worktreeId && it.status !== "exited");
  }

  /** The newest one that Arboretum runs for its task. */
  agentIn(worktreeId: string): SessionSummary | undefined {
    return agentSessionIn(worktreeId, this.#deps.sessions.list());
  }

  /** The agent that gets what is told to the worktree. */
  agentOf(worktreeId: string): string {
    return agentOf(this.#deps.worktrees.get(worktreeId), this.#deps.sessions.list());
  }

  hasGate(agent: string = DEFAULT_AGENT): boolean {
    return this.#deps.sessions.catalog?.hasGate(agent) ?? false;
  }

  refuseIfBusy(action: string, { id, path }: { id: string; path: string }): void {
    const busy = this.liveIn(id).find(({ activity, dialog }) => activity === "busy" || MID_TURN.has(dialog?.kind));
    if (!busy) return;
    const reason = `the session "${busy.title ?? busy.command}" is busy in "${path}"`;
    refuse(action, `${reason}. Wait for it, or interrupt it`, "session_busy");
  }

  async endAllIn(worktreeId: string): Promise<void> {
    await Promise.all(this.liveIn(worktreeId).map(({ id }) => this.#deps.sessions.end(id)));
  }

  async checkTask({ agent, ...task }: TaskStart): Promise<void> {
    await this.#deps.sessions.checkStart?.({ command: agent ?? DEFAULT_AGENT, ...task });
  }

  /** Returns the session. If the user has started its agent there meanwhile, that session gets the task. */
  async startTask(worktreeId: string, task: TaskStart): Promise<string> {
    return (await this.give(worktreeId, { ...task, agent: task.agent ?? DEFAULT_AGENT }, `task-${worktreeId}`))
      .sessionId;
  }

  /** Like `tell`, whatever the state of setup. An agent that is running takes a `promptId` only once. */
  give(worktreeId: string, task: TaskStart, promptId?: string): Promise<Delivery> {
    return this.#inboxOf(worktreeId).inTurn(() => this.#deliver(worktreeId, task, promptId));
  }

  async startWithoutPrompt(worktreeId: string, { agent, ...task }: TaskStart, sessionId: string): Promise<void> {
    const request = {
      command: agent ?? DEFAULT_AGENT,
      worktreeId,
      ...task,
      prompt: undefined,
      images: undefined,
      files: undefined,
    };
    await this.#inboxOf(worktreeId).inTurn(() => this.#deps.sessions.create(request, sessionId));
  }

  async interrupt(sessionId: string): Promise<void> {
    await this.#deps.sessions.agent?.(sessionId)?.stopTurn();
  }

  /** Starts an agent if the worktree has none. Text that the agent has not yet dealt with is not sent a second time. */
  tell(worktreeId: string, text: string, { conversationId, requestId }: Telling = {}): Promise<Delivery> {
    const inbox = this.#inboxOf(worktreeId);
    return inbox.inTurn(async () => {
      const live = this.liveIn(worktreeId);
      if (requestId && live.some(({ id }) => id === requestId)) return { sessionId: requestId, queued: false };
      const session = live.find(({ id }) => id === inbox.last?.sessionId);
      const { setup } = this.#deps.worktrees.get(worktreeId);
      const unfinished = !this.agentIn(worktreeId) && setup && SETUP_STATES[setup];
      if (unfinished) {
        refuse(
          `start ${agentName(this.agentOf(worktreeId))}`,
          `this worktree's setup ${unfinished}`,
          "setup_unfinished",
        );
      }
      if (!session || inbox.last?.text !== text || !isPending(inbox.last, session)) {
        const at = Date.now();
        const delivery = await this.#deliverTo(worktreeId, text, { conversationId, requestId }) ??
          await this.#deliver(worktreeId, { prompt: text }, requestId, requestId);
        inbox.last = { ...delivery, text, at };
      }
      return { sessionId: inbox.last.sessionId, queued: inbox.last.queued };
    });
  }

  /** For a worktree that is gone. */
  forget(worktreeId: string): void {
    this.#inboxes.delete(worktreeId);
  }

  #inboxOf(worktreeId: string): Inbox {
    const inbox = this.#inboxes.get(worktreeId) ?? { inTurn: pLimit(1) };
    this.#inboxes.set(worktreeId, inbox);
    return inbox;
  }

  /** Undefined if that conversation cannot be had: it runs in another terminal, or its transcript is gone. */
  async #deliverTo(worktreeId: string, text: string, telling: Telling): Promise<Delivery | undefined> {
    const { sessions } = this.#deps;
    const { conversationId: resume, requestId } = telling;
    if (!resume) return;
    const running = this.liveIn(worktreeId).find((it) => it.managed && it.claudeSessionId === resume);
    if (running) return { sessionId: running.id, ...await sessions.prompt(running.id, { text }, requestId) };
    const resumed = await sessions.create({ command: DEFAULT_AGENT, resume, prompt: text }, requestId).catch(() =>
      undefined
    );
    return resumed && { sessionId: resumed.id, queued: false };
  }

  async #deliver(
    worktreeId: string,
    { agent, ...task }: TaskStart,
    promptId?: string,
    sessionId?: string,
  ): Promise<Delivery> {
    const { sessions } = this.#deps;
    const command = agent ?? this.agentOf(worktreeId);
    const newest = this.agentIn(worktreeId);
    // Keys typed into an agent whose state is unknown could answer a dialog, so it is started again with the prompt.
    const running = newest?.command === command && !newest.terminalOnly ? newest : undefined;
    const { id } = running ?? await sessions.create({ command, worktreeId, ...task }, sessionId);
    const { prompt: text = "", images = [], files = [] } = task;
    const isQueueing = !!running && (text !== "" || images.length + files.length > 0);
    return {
      sessionId: id,
      queued: isQueueing && (await sessions.prompt(id, { text, images, files }, promptId)).queued,
    };
  }
}

function isPending({ sessionId, queued, text, at }: Told, { id, queue, outcome, activity }: SessionSummary): boolean {
  if (id !== sessionId) return false;
  if (queue.some((prompt) => prompt.text === text)) return true;
  if (outcome && outcome.at >= at) return false;
  return Date.now() - at < REPEAT_MS || (!queued && activity !== "idle" && activity !== null);
}
