// Resumes the sessions that a reboot cut short while they waited for a usage limit, once that has reset.

import type { SessionSummary } from "../../protocol/sessions.ts";
import type { Log } from "../platform/log.ts";
import type { UsageService } from "../usage/usage_service.ts";
import type { SessionService } from "./session_service.ts";

export class LimitResumer extends DisposableStack {
  /** One that cannot be resumed stays under Cut short, where the user is told why when they try. */
  readonly #tried = new Set<string>();

  constructor(log: Log, usage: UsageService, sessions: Pick<SessionService, "list" | "create">) {
    super();
    const isDue = ({ id, command, managed, cutShort, limitWait }: SessionSummary): boolean =>
      managed && cutShort && !!limitWait?.hasStoppedTurn && !usage.limitOf(command) && !this.#tried.has(id);
    const resumeDue = (): void => {
      for (const { id, command, claudeSessionId: resume } of usage.autoContinue ? sessions.list().filter(isDue) : []) {
        this.#tried.add(id);
        if (resume) sessions.create({ command, resume }).catch(log.failure("limit.resume", { sessionId: id }));
      }
    };
    this.defer(usage.changed.on(resumeDue));
    resumeDue();
  }
}
