// Web Push, as the rest of the daemon sees it: each item of the queue goes to the devices that want it.

import { agentName, isAgent } from "../../../protocol/agents.ts";
import type { AttentionItem } from "../../../protocol/attention.ts";
import type { Emitter } from "../../../protocol/emitter.ts";
import type { Overview } from "../../../protocol/live.ts";
import type { Announcement, NewsKind, PushLogEntry, PushMessage } from "../../../protocol/push.ts";
import { onMachine, placeOf, placesIn, worktreePlace } from "../../../protocol/standing.ts";
import type { Worktree } from "../../../protocol/worktrees.ts";
import type { Devices } from "../../auth/devices.ts";
import type { Context } from "../../context.ts";
import { newId } from "../../platform/ids.ts";
import { Refusal } from "../../platform/refusal.ts";
import type { AttentionService } from "../attention_service.ts";
import {
  announcementMessage,
  headline,
  messageAbout,
  preferenceFor,
  type Reader,
  type Subject,
  testMessage,
} from "./message.ts";
import { NotificationScheduler } from "./notification_scheduler.ts";
import { PushLog } from "./push_log.ts";
import { PushRetrier } from "./push_retrier.ts";
import { Sender } from "./sender.ts";
import { Subscriptions } from "./subscriptions.ts";

const LOOKING = "You were looking at it";

interface Dependencies {
  devices: Devices;
  attention: Pick<AttentionService, "items" | "changed">;
  sessions: { removed: Emitter<string> };
  worktrees: { changed: Emitter<Worktree> };
  machines?: { attentionChanged: Emitter };
  overview(): Pick<Overview, "sessions" | "repos" | "worktrees" | "machines">;
}

export class Push extends DisposableStack {
  readonly subscriptions: Subscriptions;
  readonly pushLog: PushLog;
  readonly sender: Sender;
  readonly #context: Context;
  readonly #deps: Dependencies;
  readonly #retrier: PushRetrier;

  constructor(context: Context, deps: Dependencies) {
    super();
    this.#context = context;
    this.#deps = deps;
    this.subscriptions = new Subscriptions(context, deps.devices);
    this.pushLog = new PushLog(context);
    this.sender = new Sender(context);
    this.#retrier = this.use(new PushRetrier(this));

    const scheduler = this.use(new NotificationScheduler(context, (item) => this.#isHeld(item)));
    this.defer(deps.worktrees.changed.on(() => scheduler.reconsider()));
    if (deps.machines) this.defer(deps.machines.attentionChanged.on(() => scheduler.reconsider()));
    const about = (act: (subject: Subject) => void) => (item: AttentionItem): void => {
      const subject = this.#subjectOf(item);
      if (subject && item.kind !== "landing") act(subject);
    };
    scheduler.due.on(about((subject) => this.#send(subject)));
    scheduler.seen.on(about((subject) => this.#logHeld(headline(subject), LOOKING)));
    scheduler.withdrawn.on(about((subject) => this.#logHeld(headline(subject), whyWithdrawn(subject))));
    const { sessions, worktrees, machines } = deps.overview();
    // No other machine has listed its sessions yet.
    if (!machines) scheduler.forget((id) => ![...sessions, ...worktrees].some((it) => it.id === id));
    this.defer(deps.sessions.removed.on((removed) => scheduler.forget((id) => id === removed)));
    scheduler.follow(deps.attention);
  }

  /** Tries once, and says how it went. */
  async test(deviceId: string): Promise<PushLogEntry[]> {
    const subscriptions = this.subscriptions.of(deviceId);
    if (subscriptions.length === 0) throw new Refusal("conflict", "Cannot send a test: notifications are off here");
    const entries = await Promise.all(subscriptions.map((to) => {
      const message = testMessage({ origin: to.origin, waiting: this.#deps.attention.items.length });
      return this.#retrier.deliver({ to, message, title: message.notification.title });
    }));
    return entries.filter((entry) => entry !== undefined);
  }

  /** Good news is left out for a user who is watching the dashboard. */
  announce(news: Announcement): void {
    const title = `${news.place}: ${news.summary}`;
    if (!news.isTrouble && this.#context.presence.isQueueShown) return this.#logHeld(title, LOOKING);
    this.#deliver(title, news.isTrouble ? "error" : "finished", (reader) => announcementMessage(news, reader));
  }

  /** A finished turn waits for its check's verdict. Landings are summed up in an announcement instead. */
  #isHeld({ kind, worktreeId }: AttentionItem): boolean {
    return kind === "landing" ||
      (kind === "finished" && !!placesIn(this.#deps.overview()).worktree(worktreeId)?.isVerdictDue);
  }

  #send(subject: Subject): void {
    const isStillNews = (): boolean => this.#deps.attention.items.some(({ id }) => id === subject.item.id);
    if (!isStillNews()) return this.#logHeld(headline(subject), whyWithdrawn(subject));
    this.#deliver(headline(subject), preferenceFor(subject), (reader) => messageAbout(subject, reader), isStillNews);
  }

  #deliver(title: string, kind: NewsKind, write: (reader: Reader) => PushMessage, isStillNews = () => true): void {
    const subscriptions = this.subscriptions.list();
    if (subscriptions.length === 0) return this.#logHeld(title, "No device has notifications turned on");

    for (const to of subscriptions) {
      const { preferences } = this.subscriptions.settings(to.device.id);
      if (preferences[kind]) {
        const reader = { origin: to.origin, details: preferences.details, waiting: this.#deps.attention.items.length };
        this.#retrier.deliver({ to, message: write(reader), title, isStillNews })
          .catch(this.#context.log.failure("push.deliver"));
      } else this.#logHeld(title, "This kind is turned off there", to.device.name);
    }
  }

  #logHeld(title: string, reason: string, device: string | null = null): void {
    this.pushLog.write({ id: newId(), at: Date.now(), title, device, result: "held", reason });
  }

  /** Undefined for what is gone by now, and for a shell, which nobody is notified about. */
  #subjectOf(item: AttentionItem): Subject | undefined {
    if (item.limit) return { item, place: onMachine(item.machine, agentName(item.limit.agent)) };
    const { sessions, ...overview } = this.#deps.overview();
    const places = placesIn(overview);
    const [session, worktree] = [sessions.find(({ id }) => id === item.sessionId), places.worktree(item.worktreeId)];
    if (!item.sessionId) return worktree && { item, worktree, place: worktreePlace(worktree, places) };
    return session && isAgent(session.command)
      ? { item, session, worktree, place: placeOf(session, places) }
      : undefined;
  }
}

function whyWithdrawn({ item, session }: Subject): string {
  if (item.kind === "dialog") return "It was answered within a moment";
  return session?.outcome?.at === item.since && !session.unread ? LOOKING : "It was over within a moment";
}
