// Another machine's sessions, repositories, worktrees and queue, as it last reported them.

import type { AttentionItem } from "../../protocol/attention.ts";
import type { ServerMessage } from "../../protocol/messages.ts";
import type { SessionSummary } from "../../protocol/sessions.ts";
import type { Repo, Worktree } from "../../protocol/worktrees.ts";
import { attentionItems } from "../attention/items.ts";
import { badAnswer } from "./remote_api.ts";
import { MAX_MESSAGE_CHARS, type RemoteNews } from "./remote_feed.ts";

/** Every page carries every row. */
const MAX_ROWS = 5000;

type RowNews = Exclude<RemoteNews, { type: "changed" | "announcement" }>;

export class Mirror {
  readonly sessions: Map<string, SessionSummary> = new Map();
  readonly repos: Map<string, Repo> = new Map();
  readonly worktrees: Map<string, Worktree> = new Map();
  home: string | undefined;
  run: string | undefined;
  readonly #machine: string;
  readonly #isTaken: (id: string) => boolean;
  readonly #chars = new Map<string, number>();
  /** Undefined for a release that keeps no such list. */
  #items: AttentionItem[] | undefined;
  #firstSeen = new Map<string, number>();

  /** A row whose id `isTaken` is dropped, so that no machine can draw the requests that are meant for another. */
  constructor(machine: string, isTaken: (id: string) => boolean) {
    [this.#machine, this.#isTaken] = [machine, isTaken];
  }

  has(id: string): boolean {
    return this.#chars.has(id);
  }

  get attention(): AttentionItem[] {
    const isOwn = (id: string | null): boolean => id === null || this.has(id);
    return (this.#items ?? this.#deriveItems()).filter((it) => isOwn(it.sessionId) && isOwn(it.worktreeId))
      .map((item) => ({ ...item, id: `${this.#machine}:${item.id}`, machine: this.#machine }));
  }

  /** Returns what pages are to be told of it, if that is one message. */
  apply(news: RowNews): ServerMessage | undefined {
    switch (news.type) {
      case "overview":
        for (const rows of [this.sessions, this.repos, this.worktrees, this.#chars]) rows.clear();
        [this.home, this.run, this.#items] = [news.home, news.run, news.attention];
        for (const session of news.sessions) this.#put(this.sessions, session);
        for (const repo of news.repos) this.#put(this.repos, repo);
        for (const worktree of news.worktrees) this.#put(this.worktrees, worktree);
        return void this.#assertBounded();
      case "attention":
        this.#items = news.items;
        return void this.#assertBounded();
      case "removed":
        return this[`${news.kind}s`].delete(news.id) && this.#chars.delete(news.id) ? news : undefined;
    }
    const isKept = news.type === "session"
      ? this.#put(this.sessions, news.session)
      : news.type === "repo"
      ? this.#put(this.repos, news.repo)
      : this.#put(this.worktrees, news.worktree);
    this.#assertBounded();
    return isKept ? news : undefined;
  }

  #put<Row extends { id: string; machine?: string }>(rows: Map<string, Row>, row: Row): boolean {
    if (!rows.has(row.id) && (this.has(row.id) || this.#isTaken(row.id))) return false;
    row.machine = this.#machine;
    rows.set(row.id, row);
    this.#chars.set(row.id, JSON.stringify(row).length);
    return true;
  }

  #assertBounded(): void {
    const chars = this.#chars.values().reduce((sum, each) => sum + each, 0);
    if (this.#chars.size + (this.#items?.length ?? 0) <= MAX_ROWS && chars <= MAX_MESSAGE_CHARS) return;
    this.apply({ type: "overview", home: this.home ?? "", sessions: [], repos: [], worktrees: [] });
    throw badAnswer(this.#machine, "it lists more than a dashboard can hold");
  }

  #deriveItems(): AttentionItem[] {
    const before = this.#firstSeen;
    this.#firstSeen = new Map();
    return attentionItems([...this.sessions.values()], [...this.worktrees.values()], (condition) => {
      const since = before.get(condition) ?? Date.now();
      this.#firstSeen.set(condition, since);
      return since;
    });
  }
}
