// Web Push, as the rest of the daemon sees it: each session's news goes to the devices that want it.

import type { Overview } from "../../../protocol/live.ts";
import { newsOf, type PushLogEntry } from "../../../protocol/push.ts";
import { placeOf, waitingCount } from "../../../protocol/standing.ts";
import type { Devices } from "../../auth/devices.ts";
import type { Context } from "../../context.ts";
import { newId } from "../../platform/ids.ts";
import { Refusal } from "../../platform/refusal.ts";
import type { SessionService } from "../../sessions/session_service.ts";
import { PushRetrier } from "./push_retrier.ts";
import { Journal } from "./push_log.ts";
import { headline, messageAbout, type Subject, testMessage } from "./message.ts";
import { NotificationScheduler, type Story } from "./notification_scheduler.ts";
import { Sender } from "./sender.ts";
import { Subscriptions } from "./subscriptions.ts";

interface Parts {
  devices: Devices;
  sessions: Pick<SessionService, "list" | "changed" | "removed">;
  overview(): Overview;
}

export class Push extends DisposableStack {
  readonly subscriptions: Subscriptions;
  readonly journal: Journal;
  readonly sender: Sender;
  readonly #context: Context;
  readonly #parts: Parts;
  readonly #courier: PushRetrier;

  constructor(context: Context, parts: Parts) {
    super();
    this.#context = context;
    this.#parts = parts;
    this.subscriptions = new Subscriptions(context, parts.devices);
    this.journal = new Journal(context);
    this.sender = new Sender(context);
    this.#courier = this.use(new PushRetrier(this));

    const desk = this.use(new NotificationScheduler(context));
    this.defer(desk.due.on((story) => this.#tell(this.#locate(story))));
    this.defer(desk.held.on((story) => this.#hold(this.#locate(story), story.reason)));
    desk.follow(parts.sessions);
  }

  /** Tries once, and says how it went. */
  async test(deviceId: string): Promise<PushLogEntry[]> {
    const subscriptions = this.subscriptions.of(deviceId);
    if (subscriptions.length === 0) throw new Refusal("conflict", "Cannot send a test: notifications are off here");
    const entries = await Promise.all(subscriptions.map((to) => {
      const message = testMessage({ origin: to.origin, waiting: this.#waiting });
      return this.#courier.deliver({ to, message, title: message.notification.title });
    }));
    return entries.filter((entry) => entry !== undefined);
  }

  get #waiting(): number {
    return waitingCount(this.#parts.sessions.list(), this.#parts.overview().worktrees);
  }

  #tell(subject: Subject): void {
    const subscriptions = this.subscriptions.list();
    if (subscriptions.length === 0) return this.#hold(subject, "No device has notifications turned on");
    const isStillNews = (): boolean =>
      this.#parts.sessions.list().map(newsOf).some((news) => news?.key === subject.news.key && !news.read);

    for (const to of subscriptions) {
      const { preferences } = this.subscriptions.settings(to.device.id);
      if (preferences[subject.news.kind]) {
        const message = messageAbout(subject, {
          origin: to.origin,
          details: preferences.details,
          waiting: this.#waiting,
        });
        this.#courier.deliver({ to, message, title: headline(subject), isStillNews })
          .catch(this.#context.log.failure("push.deliver"));
      } else this.#hold(subject, "This kind is turned off there", to.device.name);
    }
  }

  #hold(subject: Subject, reason: string, device: string | null = null): void {
    this.journal.write({ id: newId(), at: Date.now(), title: headline(subject), device, result: "held", reason });
  }

  #locate({ session, news }: Story): Subject {
    const { repos, worktrees } = this.#parts.overview();
    const place = placeOf(session, {
      repo: (id) => repos.find((repo) => repo.id === id),
      worktree: (id) => worktrees.find((worktree) => worktree.id === id),
    });
    return { session, news, place };
  }
}
