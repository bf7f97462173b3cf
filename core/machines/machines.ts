// The other machines that the user has added, and all their rows as one. Without any, nothing more is loaded.

import { rm } from "node:fs/promises";
import type { AttentionItem } from "../../protocol/attention.ts";
import { Emitter } from "../../protocol/emitter.ts";
import { MAX_CHANNELS, MAX_TOPICS } from "../../protocol/limits.ts";
import type { Overview, Topic } from "../../protocol/live.ts";
import { type Machine, MAX_MACHINES, type NewMachine } from "../../protocol/machines.ts";
import type { ServerMessage } from "../../protocol/messages.ts";
import type { Announcement } from "../../protocol/push.ts";
import type { Context } from "../context.ts";
import { Refusal } from "../platform/refusal.ts";
import type { Table } from "../platform/store/table.ts";
import { within } from "../platform/within.ts";
import type { OtherMachines, PreviewSource } from "../previews/previews.ts";
import { Topics } from "../topics.ts";
import type { LinkOwner, MachineLink } from "./machine_link.ts";
import type { RemoteNews } from "./remote_feed.ts";

/** How long adding a machine waits to say how the first attempt went. */
const FIRST_ATTEMPT_MS = 4000;
const CATCH_UP_MS = 1000;

export interface OwnMachine {
  run: string;
  has(id: string): boolean;
}

export class Machines extends DisposableStack {
  /** A machine was added or removed, has come or gone, or has sent all of its rows anew. */
  readonly changed: Emitter = new Emitter();
  /** A row of another machine has changed or gone. */
  readonly news: Emitter<ServerMessage> = new Emitter();
  /** It may have. */
  readonly attentionChanged: Emitter = new Emitter();
  readonly announced: Emitter<Announcement> = new Emitter();
  readonly gone: OtherMachines["gone"] = new Emitter();
  /** What is watched here is watched on each of them. */
  readonly topics: Topics = new Topics();
  readonly #context: Context;
  readonly #own: OwnMachine;
  readonly #table: Table<NewMachine>;
  readonly #links = new Map<string, MachineLink>();
  readonly #watched = new Set<Topic>();

  private constructor(context: Context, own: OwnMachine) {
    super();
    [this.#context, this.#own] = [context, own];
    this.#table = context.store.table("machines");
    this.topics.opened.on((topic) => (this.#watched.add(topic), this.#links.forEach((it) => this.#sendTopics(it))));
    this.topics.closed.on((topic) => (this.#watched.delete(topic), this.#links.forEach((it) => this.#sendTopics(it))));
    this.changed.on(() => this.attentionChanged.emit());
    this.defer(context.presence.changed.on(() => this.#links.forEach((link) => this.#sendPresence(link))));
    this.defer(() => this.#links.forEach((link) => link[Symbol.dispose]()));
  }

  /** Does not wait for any of them. */
  static async open(context: Context, own: OwnMachine): Promise<Machines> {
    const machines = new Machines(context, own);
    const saved = machines.#table.values();
    if (saved.length > 0) {
      await rm((await import("./machine_link.ts")).SOCKETS_FOLDER, { recursive: true, force: true });
    }
    for (const settings of saved) await machines.#connect(settings);
    return machines;
  }

  list(): Machine[] {
    return this.links().map(({ machine }) => machine);
  }

  links(): MachineLink[] {
    return [...this.#links.values()].sort((a, b) => a.settings.name.localeCompare(b.settings.name));
  }

  get(name: string): MachineLink {
    const link = this.#links.get(name);
    if (!link) throw new Refusal("not_found", `There is no machine "${name}"`);
    return link;
  }

  /** The machine of a session, a repository or a worktree. */
  holding(id: string): MachineLink | undefined {
    return this.#links.values().find(({ mirror }) => mirror.has(id));
  }

  /** For an id that a machine's answer may have brought before its news did. */
  async search(id: string): Promise<MachineLink | undefined> {
    const asking = this.holding(id) ? [] : this.links().map(({ online }) => online?.feed.catchUp());
    await within(CATCH_UP_MS, Promise.all(asking));
    return this.holding(id);
  }

  async previewsOf(name: string): Promise<PreviewSource> {
    return (await import("./remote_previews.ts")).remotePreviews(this.get(name));
  }

  get attention(): AttentionItem[] {
    return this.links().flatMap(({ mirror }) => mirror.attention);
  }

  /** This machine's overview, with the rows of all the others. */
  extend(own: Overview): Overview {
    if (this.#links.size === 0) return own;
    const mirrors = this.links().map(({ mirror }) => mirror);
    return {
      ...own,
      sessions: [...own.sessions, ...mirrors.flatMap(({ sessions }) => [...sessions.values()])],
      repos: [...own.repos, ...mirrors.flatMap(({ repos }) => [...repos.values()])],
      worktrees: [...own.worktrees, ...mirrors.flatMap(({ worktrees }) => [...worktrees.values()])],
      machines: this.list(),
    };
  }

  /** One that cannot be reached is kept, with the reason, and is tried again. One that is known already is refused. */
  async add(settings: NewMachine): Promise<Machine> {
    const refuse = (reason: string): never => {
      throw new Refusal("conflict", `Cannot add "${settings.name}": ${reason}`);
    };
    const isSame = ({ destination, dataDir }: NewMachine): boolean =>
      destination === settings.destination && dataDir === settings.dataDir;
    const twin = this.#table.values().find(isSame);
    if (twin) refuse(`it is there already, as "${twin.name}"`);
    if (this.#table.get(settings.name)) refuse("another machine has that name");
    if (this.#table.values().length >= MAX_MACHINES) refuse(`there are ${MAX_MACHINES} machines already`);
    await this.#table.set(settings.name, settings);
    const link = await this.#connect(settings);
    const { problem } = await this.#firstOutcome(link);
    if (link.isDuplicate) await this.remove(settings.name).then(() => refuse(problem!.replace(/^It/, "it")));
    return link.machine;
  }

  retry(name: string): Promise<Machine> {
    const link = this.get(name);
    link.retryNow();
    return this.#firstOutcome(link);
  }

  /** Ends nothing there. */
  async remove(name: string): Promise<void> {
    const link = this.get(name);
    await this.#table.delete(name);
    this.#links.delete(name);
    link[Symbol.dispose]();
    this.gone.emit({ machine: name });
    this.changed.emit();
  }

  async #connect(settings: NewMachine): Promise<MachineLink> {
    const { MachineLink } = await import("./machine_link.ts");
    const owner: LinkOwner = {
      onState: () => this.changed.emit(),
      onNews: (link, news) => this.#onNews(link, news),
      isTaken: (id) => this.#own.has(id) || this.holding(id) !== undefined,
      aliasOf: (link, identity) => {
        const other = this.links().find((it) => it !== link && it.identity === identity);
        return identity === this.#own.run ? "this one" : other && `"${other.settings.name}"`;
      },
    };
    const link = new MachineLink(this.#context, settings, owner);
    this.#links.set(settings.name, link);
    this.changed.emit();
    return link;
  }

  async #firstOutcome(link: MachineLink): Promise<Machine> {
    const { promise, resolve } = Promise.withResolvers<void>();
    const look = (): unknown => link.machine.state !== "connecting" && resolve();
    look();
    await within(FIRST_ATTEMPT_MS, promise).finally(this.changed.on(look));
    return link.machine;
  }

  #onNews(link: MachineLink, news: RemoteNews): void {
    const { name } = link.settings;
    if (news.type === "changed") return this.topics.publish(news.topic);
    if (news.type === "announcement") {
      const { place, tag } = news.announcement;
      return this.announced.emit({ ...news.announcement, place: `${name}: ${place}`, tag: `${name}:${tag}` });
    }
    const message = link.mirror.apply(news);
    if (message) this.news.emit(message);
    if (message?.type === "removed") this.gone.emit({ machine: name, worktreeId: message.id });
    this.attentionChanged.emit();
    if (news.type !== "overview") return;
    this.#sendTopics(link);
    this.#sendPresence(link);
    for (const topic of this.#watched) this.topics.publish(topic);
  }

  #sendTopics({ online }: MachineLink): void {
    online?.feed.send({ type: "watch", topics: [...this.#watched].slice(-MAX_TOPICS) });
  }

  /** So that it marks as read what a page here has shown, and holds back its own notifications. */
  #sendPresence({ online, mirror, settings: { name } }: MachineLink): void {
    const { sessionIds, queue, seen } = this.#context.presence.combined;
    online?.feed.send({
      type: "attention",
      queue,
      sessionIds: sessionIds.filter((id) => mirror.has(id)).slice(-MAX_CHANNELS),
      seen: seen.filter((id) => id.startsWith(`${name}:`)).map((id) => id.slice(name.length + 1)),
    });
  }
}
