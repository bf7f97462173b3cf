// Push in this process, with a real store and push service, over sessions whose state the test sets.

import { Devices } from "../../core/auth/devices.ts";
import type { Context } from "../../core/context.ts";
import { UsageService } from "../../core/usage/usage_service.ts";
import { AttentionService } from "../../core/attention/attention_service.ts";
import { Push } from "../../core/attention/push/push.ts";
import type { Dialog } from "../../protocol/dialogs.ts";
import { Emitter } from "../../protocol/emitter.ts";
import { NO_AGENT, type SessionSummary } from "../../protocol/sessions.ts";
import type { Worktree } from "../../protocol/worktrees.ts";
import { PushService } from "./push_service.ts";
import { Sandbox } from "./sandbox.ts";
import { until } from "./until.ts";

export function permission(detail = "make deploy", more: Partial<Dialog> = {}): Dialog {
  const options: Dialog["options"] = [
    { id: "yes", label: "Yes", intent: "allow" },
    { id: "always", label: "Always", intent: "allow_always" },
    { id: "no", label: "No", intent: "deny" },
  ];
  const dialog = { id: crypto.randomUUID(), title: "Run a command", openedAt: Date.now(), detail, options };
  return { ...dialog, kind: "permission", format: "command", ...more };
}

/** A working Claude in a folder named after its id, which its notifications are therefore titled by. */
export function sessionWith(id: string, state: Partial<SessionSummary> = {}): SessionSummary {
  return {
    ...NO_AGENT,
    ...{ id, command: "claude", cwd: `/code/${id}`, pid: 1, status: "running", activity: "busy", managed: true },
    ...{ exitCode: null, signal: null, createdAt: 0, endedAt: null, worktreeId: null },
    ...{ stopped: false, cutShort: false, unresponsive: false },
    ...state,
  };
}

export class PushRig extends AsyncDisposableStack {
  readonly service = this.use(new PushService());
  context!: Context;
  devices!: Devices;
  push!: Push;
  usage!: UsageService;
  attention!: AttentionService;
  readonly worktrees = {
    items: [] as Worktree[],
    list: () => this.worktrees.items,
    find: (id: string) => this.worktrees.items.find((it) => it.id === id),
    changed: new Emitter<Worktree>(),
    removed: new Emitter<string>(),
  };
  readonly #sessions = new Map<string, SessionSummary>();
  readonly #source = {
    list: () => [...this.#sessions.values()],
    changed: new Emitter<SessionSummary>(),
    removed: new Emitter<string>(),
    agent: (id: string) => ({ markRead: () => this.set(id, { ...this.#sessions.get(id), unread: false }) }),
  };

  static async open(): Promise<PushRig> {
    const rig = new PushRig();
    rig.context = await rig.use(new Sandbox()).context();
    rig.context.options.pushOrigins.push(rig.service.origin);
    rig.devices = new Devices(rig.context);
    rig.restart();
    return rig;
  }

  restart(): void {
    this.push?.dispose();
    this.attention?.dispose();
    const { devices, worktrees } = this;
    const sessions = this.#source;
    const usage = this.usage = this.use(new UsageService(this.context));
    const attention = this.attention = this.use(new AttentionService(this.context, { sessions, worktrees, usage }));
    const overview = () => ({
      sessions: sessions.list(),
      repos: [{ id: "r", name: "shop" } as never],
      worktrees: worktrees.items,
    });
    this.push = this.use(new Push(this.context, { devices, attention, sessions, worktrees, overview }));
  }

  /** Returns the id of a new device that is subscribed under its name. */
  async device(name = "phone"): Promise<string> {
    const { id } = await this.devices.add(name, "browser");
    await this.push.subscriptions.add(id, this.service.subscription(name), "https://desk.example.ts.net");
    return id;
  }

  set(id: string, state: Partial<SessionSummary> = {}): void {
    this.#sessions.set(id, sessionWith(id, state));
    this.#source.changed.emit(this.#sessions.get(id)!);
  }

  /** A page says that it shows these, and has drawn all that there is now. */
  look(page: object, sessionIds: string[], queue = false): void {
    this.context.presence.report(page, { sessionIds, queue, seen: this.attention.items.map(({ id }) => id) });
  }

  /** Each entry as "title | device | result | reason", newest first. */
  get log(): string[] {
    return this.push.pushLog.list().map((entry) => [entry.title, entry.device, entry.result, entry.reason].join(" | "));
  }

  logged(pattern: RegExp): Promise<string> {
    const changed = { on: (listener: () => void) => this.context.topics.watch("notifications", listener) };
    return until(
      () => `${pattern} in:\n${this.log.join("\n")}`,
      changed,
      () => this.log.find((line) => pattern.test(line)),
    );
  }

  /** Whatever was going to be sent for earlier news has been sent by the time that this later news is. */
  async flush(to = "phone"): Promise<void> {
    this.set("last", { dialog: permission() });
    await this.logged(new RegExp(`^last needs you \\| ${to} \\| sent`));
  }
}
