// Turns in a `TestProject`: the real recorder and the real session layer, with agents whose every event the test gives.

import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join, relative } from "node:path";
import type { AgentDriver, AgentEvent } from "../../core/agents/adapter.ts";
import { UsageService } from "../../core/usage/usage_service.ts";
import { AgentSession } from "../../core/sessions/agent_session.ts";
import { TurnHolds } from "../../core/sessions/turn_holds.ts";
import { TurnRecorder, type TurnSources } from "../../core/worktrees/turns/recorder.ts";
import type { Entry } from "../../protocol/conversation.ts";
import { Emitter } from "../../protocol/emitter.ts";
import type { SessionSummary } from "../../protocol/sessions.ts";
import type { Turn } from "../../protocol/turns.ts";
import type { Checkout, TestProject } from "./project.ts";
import type { TestRepo } from "./repo.ts";
import { until } from "./until.ts";

/** So that a loaded machine misses no boundary. */
const PATIENT_HOLD_MS = 60_000;
const EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";
const BUSY: AgentEvent = { type: "ActivityChanged", activity: "busy", waitingFor: null };
const IDLE: AgentEvent = { type: "ActivityChanged", activity: "idle", waitingFor: null };

export class TestAgent {
  readonly createdAt = Date.now() - 1;
  readonly transcript: Entry[] = [];
  /** What it was told along with each prompt. */
  readonly notes: (string | undefined)[] = [];
  session!: AgentSession;
  emit!: (events: AgentEvent[]) => void;
  busySince: number | undefined;

  constructor(readonly id: string, readonly checkout: Checkout, readonly project: TestProject) {}

  get summary(): SessionSummary {
    const { id, createdAt, checkout } = this;
    const summary = { ...this.session.state, id, createdAt, worktreeId: checkout.id, claudeSessionId: id };
    return { ...summary, command: "claude", status: "running" } as SessionSummary;
  }

  /** Writes to its transcript, each entry at a later time than anything before. */
  writes(...entries: [kind: "prompt" | "reply" | "command", text: string][]): void {
    for (const [kind, text] of entries) {
      for (const before = Date.now(); Date.now() === before;);
      this.transcript.push({ kind, text, at: Date.now() } as Entry);
    }
  }

  async begin(text: string, { hasHooks = true } = {}): Promise<void> {
    this.writes([text.startsWith("/") ? "command" : "prompt", text]);
    this.emit([{ type: "TurnStarted", at: this.busySince = Date.now() }, BUSY]);
    if (!hasHooks) return void await this.turns();
    this.notes.push(await new Promise((proceed) => this.emit([{ type: "PromptReceived", text, proceed }])));
  }

  /** As if it was interrupted. Resolves with its latest turn. */
  async end(): Promise<Turn> {
    this.busySince = undefined;
    this.emit([{ type: "TurnEnded", outcome: null }, IDLE]);
    await until("the turn's end", this.session.changed, () => this.session.state.activity === "idle");
    return (await this.turns()).find(({ sessionId }) => sessionId === this.id)!;
  }

  async turn(text: string, work: (checkout: Checkout) => unknown): Promise<Turn> {
    await this.begin(text);
    await work(this.checkout);
    return await this.end();
  }

  turns(): Promise<Turn[]> {
    return this.project.services.turns.list(this.checkout.id);
  }
}

export class TestAgents implements Disposable {
  readonly #all: TestAgent[] = [];
  #sessions!: TurnSources["sessions"] & { turns: Emitter<never>; changed: Emitter<SessionSummary> };
  #recorder!: TurnRecorder;

  constructor(readonly project: TestProject) {
    project.sessions.list = () => this.#all.map(({ summary }) => summary);
    project.sessions.end = (id) => Promise.resolve(void this.#all.splice(this.#all.findIndex((it) => it.id === id), 1));
    this.#open();
  }

  add(checkout: Checkout): TestAgent {
    const agent = new TestAgent(crypto.randomUUID(), checkout, this.project);
    this.#all.push(agent);
    this.#attach(agent);
    return agent;
  }

  async restartDaemon(meanwhile?: () => unknown): Promise<void> {
    this[Symbol.dispose]();
    await this.project.reopen(meanwhile);
    this.#open();
  }

  [Symbol.dispose](): void {
    this.#recorder.dispose();
    for (const { session } of this.#all) session[Symbol.dispose]();
  }

  /** As in the daemon, the sessions report before the recorder listens. */
  #open(): void {
    const find = (id: string) => this.#all.find((agent) => agent.id === id);
    const sessions = this.#sessions = {
      ...{ holds: new TurnHolds(PATIENT_HOLD_MS), turns: new Emitter<never>(), changed: new Emitter<SessionSummary>() },
      list: () => this.project.sessions.list(),
      find: (id: string) => find(id)?.summary,
      agent: (id: string) => find(id)?.session,
    };
    for (const agent of this.#all) this.#attach(agent);
    const transcripts: TurnSources["transcripts"] = {
      page: (ref) => Promise.resolve({ entries: find(ref.claudeSessionId)!.transcript, start: 0, end: 0, more: false }),
    };
    this.#recorder = new TurnRecorder(this.project.opened.log, { ...this.project.services, sessions, transcripts });
  }

  #attach(agent: TestAgent): void {
    const { holds, turns, changed } = this.#sessions;
    const session = agent.session = new AgentSession(this.project.opened, agent.id, {
      agent: "claude",
      holds,
      usage: new UsageService(this.project.opened),
    });
    session.turns.on((event) => turns.emit({ session, event } as never));
    session.changed.on(() => changed.emit(agent.summary));
    session.attach((emit) => (agent.emit = emit, { [Symbol.dispose]() {} } as AgentDriver));
    agent.emit(agent.busySince ? [{ type: "TurnStarted", at: agent.busySince }, BUSY] : [IDLE]);
  }
}

/** HEAD, the index and every file with its bytes, read without the code under test. */
export function stateOf(repo: TestRepo) {
  const paths = readdirSync(repo.path, { recursive: true, withFileTypes: true })
    .filter((entry) => !entry.isDirectory()).map(({ parentPath, name }) => join(parentPath, name));
  const contentOf = (path: string) =>
    lstatSync(path).isSymbolicLink()
      ? `-> ${readlinkSync(path)}`
      : `${lstatSync(path).mode & 0o100 ? "x" : "-"} ${readFileSync(path, "latin1")}`;
  const files = paths.filter((path) => !/\/\.git(\/|$)/.test(path)).map((
    it,
  ) => [relative(repo.path, it), contentOf(it)]);
  return {
    head: repo.git("rev-parse", "HEAD", "--symbolic-full-name", "HEAD"),
    index: repo.git("diff", "--cached", "--raw", "--no-abbrev", "--no-renames", EMPTY_TREE),
    intended: repo.git("diff", "--name-only", "--no-renames", "--diff-filter=A"),
    files: Object.fromEntries(files) as Record<string, string>,
  };
}
