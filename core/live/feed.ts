// The news that one client is sent: every session's, and on request the overview and the topics that it watches.

import type { Emitter } from "../../protocol/emitter.ts";
import type { Overview, Topic } from "../../protocol/live.ts";
import type { ServerMessage } from "../../protocol/messages.ts";
import type { SessionSummary } from "../../protocol/sessions.ts";
import type { Repo, Worktree } from "../../protocol/worktrees.ts";
import type { AttentionService } from "../attention/attention_service.ts";
import type { UsageService } from "../usage/usage_service.ts";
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
  overview(): Overview;
}

export class Feed implements Disposable {
  readonly #sources: FeedSources;
  readonly #send: (message: ServerMessage) => void;
  readonly #listeners = new DisposableStack();
  readonly #watched = new Map<Topic, () => void>();
  #subscribed = false;

  constructor(sources: FeedSources, send: (message: ServerMessage) => void) {
    this.#sources = sources;
    this.#send = send;
    this.#relay("session", sources.sessions, (session) => ({ type: "session", session }));
  }

  subscribe(): void {
    const { overview, repos, worktrees, attention, usage } = this.#sources;
    this.#send({ type: "overview", ...overview() });
    if (this.#subscribed) return;
    this.#subscribed = true;
    this.#relay("repo", repos, (repo) => ({ type: "repo", repo }));
    this.#relay("worktree", worktrees, (worktree) => ({ type: "worktree", worktree }));
    this.#listeners.defer(usage.changed.on((usage) => this.#send({ type: "usage", usage })));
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
      this.#watched.set(topic, this.#sources.topics.watch(topic, () => this.#send({ type: "changed", topic })));
    }
  }

  [Symbol.dispose](): void {
    this.#listeners.dispose();
    this.watch([]);
  }

  #relay<T>(kind: "session" | "repo" | "worktree", source: Collection<T>, news: (item: T) => ServerMessage): void {
    this.#listeners.defer(source.changed.on((item) => this.#send(news(item))));
    this.#listeners.defer(source.removed.on((id) => this.#send({ type: "removed", kind, id })));
  }
}
