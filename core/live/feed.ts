// The news that one client is sent: every session's, and on request the overview and the topics that it watches.

import type { Emitter } from "../../protocol/emitter.ts";
import type { Overview, Topic } from "../../protocol/live.ts";
import type { ServerMessage } from "../../protocol/messages.ts";
import type { Announcement } from "../../protocol/push.ts";
import type { SessionSummary } from "../../protocol/sessions.ts";
import type { Repo, Worktree } from "../../protocol/worktrees.ts";
import type { AttentionService } from "../attention/attention_service.ts";
import type { UsageService } from "../usage/usage_service.ts";
import type { Machines } from "../machines/machines.ts";
import type { Topics } from "../topics.ts";

interface Collection<T> {
  changed: Emitter<T>;
  removed: Emitter<string>;
}

export interface FeedSources {
  sessions: Collection<SessionSummary>;
  repos: Collection<Repo>;
  worktrees: Collection<Worktree>;
  attention: Pick<AttentionService, "items" | "changed">;
  usage: Pick<UsageService, "changed">;
  topics: Topics;
  announced: Emitter<Announcement>;
  machines: Machines;
  /** Of all machines, and of this one alone. */
  overview(): Overview;
  ownOverview(): Overview;
}

export class Feed implements Disposable {
  readonly #sources: FeedSources;
  readonly #send: (message: ServerMessage) => void;
  readonly #listeners = new DisposableStack();
  readonly #watched = new Map<Topic, () => void>();
  #subscribed = false;
  #hasAllMachines = false;

  constructor(sources: FeedSources, send: (message: ServerMessage) => void) {
    this.#sources = sources;
    this.#send = send;
    this.#relay("session", sources.sessions, (session) => ({ type: "session", session }));
  }

  subscribe({ allMachines = false }: { allMachines?: boolean }): void {
    const { repos, worktrees, attention, usage, announced } = this.#sources;
    if (allMachines && !this.#hasAllMachines) this.#followMachines();
    this.#sendOverview();
    if (this.#subscribed) return;
    this.#subscribed = true;
    this.#relay("repo", repos, (repo) => ({ type: "repo", repo }));
    this.#relay("worktree", worktrees, (worktree) => ({ type: "worktree", worktree }));
    this.#listeners.defer(usage.changed.on((usage) => this.#send({ type: "usage", usage })));
    this.#listeners.defer(announced.on((announcement) => this.#send({ type: "announcement", announcement })));
    // An item follows the news of the session or the worktree that it is about.
    const sendAttention = (): void => this.#send({ type: "attention", items: attention.items });
    this.#listeners.defer(attention.changed.on(() => queueMicrotask(sendAttention)));
  }

  /** Replaces the set of topics. One that stays is watched without a gap. */
  watch(topics: Topic[]): void {
    for (const [topic, stop] of this.#watched) {
      if (topics.includes(topic)) continue;
      this.#watched.delete(topic);
      stop();
    }
    for (const topic of topics) {
      if (this.#watched.has(topic)) continue;
      const everywhere = [this.#sources.topics, ...this.#hasAllMachines ? [this.#sources.machines.topics] : []];
      const tell = (): void => this.#send({ type: "changed", topic });
      if (everywhere.some((it) => it.changedRecently(topic))) tell();
      const stops = everywhere.map((it) => it.watch(topic, tell));
      this.#watched.set(topic, () => stops.forEach((stop) => stop()));
    }
  }

  [Symbol.dispose](): void {
    this.#listeners.dispose();
    this.watch([]);
  }

  #followMachines(): void {
    const { machines } = this.#sources;
    const topics = [...this.#watched.keys()];
    this.#hasAllMachines = true;
    this.watch([]);
    this.watch(topics);
    this.#listeners.defer(machines.changed.on(() => this.#sendOverview()));
    this.#listeners.defer(machines.news.on(this.#send));
  }

  #sendOverview(): void {
    const { overview, ownOverview } = this.#sources;
    this.#send({ type: "overview", ...this.#hasAllMachines ? overview() : ownOverview() });
  }

  #relay<T>(kind: "session" | "repo" | "worktree", source: Collection<T>, news: (item: T) => ServerMessage): void {
    this.#listeners.defer(source.changed.on((item) => this.#send(news(item))));
    this.#listeners.defer(source.removed.on((id) => this.#send({ type: "removed", kind, id })));
  }
}
