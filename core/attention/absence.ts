// Sums up what finished, failed and landed while no page was looked at, for the dashboard to open with.

import type { AbsenceLine, AbsenceSummary } from "../../protocol/absence.ts";
import type { AttentionKind } from "../../protocol/attention.ts";
import type { Overview } from "../../protocol/live.ts";
import { placeOf, placesIn, worktreePlace } from "../../protocol/standing.ts";
import { hasLandableWork } from "../../protocol/to_review.ts";
import type { Worktree } from "../../protocol/worktrees.ts";
import type { Context } from "../context.ts";
import { Row } from "../platform/store/row.ts";
import type { Collection } from "./attention_service.ts";

/** Shorter than this, and the user still knows how things stood. */
const AWAY_MS = 15 * 60_000;
/** A summary is for the visit that it opens. */
const SHOWN_FOR_MS = 10 * 60_000;
const MAX_LANDINGS = 50;

const LINES: Partial<Record<AttentionKind, AbsenceLine>> = {
  finished: "finished",
  ...Object.fromEntries(["error", "died", "check", "landing", "setup", "ci"].map((kind) => [kind, "failed"])),
};

interface AbsenceRecord {
  /** Missing while someone is looking. */
  leftAt?: number;
  /** Since then. They are noted as they happen, because a landed worktree may be gone by the user's return. */
  landed: string[];
  shown?: { summary: AbsenceSummary; until: number };
}

export class Absence extends DisposableStack {
  readonly #context: Context;
  readonly #overview: () => Overview;
  readonly #row: Row<AbsenceRecord>;
  readonly #unlanded = new Set<string>();

  constructor(context: Context, worktrees: Collection<Worktree>, overview: () => Overview) {
    super();
    [this.#context, this.#overview] = [context, overview];
    this.#row = new Row(context.store.table("absence"), "user", context.log.failure("absence.save"));
    this.defer(context.presence.changed.on(() => this.#notePresence()));
    this.defer(worktrees.changed.on((worktree) => this.#noteWork(worktree)));
    this.defer(worktrees.removed.on((id) => this.#unlanded.delete(id)));
    for (const worktree of worktrees.list()) this.#noteWork(worktree);
    this.#notePresence();
  }

  /** Null unless the user is just back, and something has happened. */
  get summary(): AbsenceSummary | null {
    const { leftAt, shown } = this.#record;
    if (leftAt !== undefined && Date.now() - leftAt >= AWAY_MS) return this.#sumUp(leftAt);
    return shown && Date.now() < shown.until ? shown.summary : null;
  }

  dismiss(): void {
    this.#row.keep({ landed: [], leftAt: this.#record.leftAt && Date.now() });
    this.#context.topics.publish("absence");
  }

  get #record(): AbsenceRecord {
    return this.#row.get() ?? { landed: [] };
  }

  #notePresence(): void {
    const { leftAt, shown } = this.#record;
    if (this.#context.presence.isAnyoneLooking === (leftAt === undefined)) return;
    if (leftAt === undefined) return this.#row.keep({ landed: [], shown, leftAt: Date.now() });
    const summary = Date.now() - leftAt >= AWAY_MS ? this.#sumUp(leftAt) : null;
    this.#row.keep({ landed: [], shown: summary ? { summary, until: Date.now() + SHOWN_FOR_MS } : shown });
    if (summary) this.#context.topics.publish("absence");
  }

  #noteWork(worktree: Worktree): void {
    if (hasLandableWork(worktree)) return void this.#unlanded.add(worktree.id);
    const record = this.#record;
    if (!this.#unlanded.delete(worktree.id) || !worktree.landed || record.leftAt === undefined) return;
    const landed = [...record.landed, worktreePlace(worktree, placesIn(this.#overview()))].slice(-MAX_LANDINGS);
    this.#row.keep({ ...record, landed });
  }

  /** Whatever finished or failed meanwhile has not been read, and so is still in Needs you. */
  #sumUp(since: number): AbsenceSummary | null {
    const overview = this.#overview();
    const places = placesIn(overview);
    const namesOn = (line: AbsenceLine): string[] => [
      ...new Set(
        overview.attention.filter((item) => item.since > since && LINES[item.kind] === line).flatMap((item) => {
          const [session, worktree] = [
            overview.sessions.find(({ id }) => id === item.sessionId),
            places.worktree(item.worktreeId),
          ];
          return session ? placeOf(session, places) : worktree ? worktreePlace(worktree, places) : [];
        }),
      ),
    ];
    const lines = {
      landed: [...new Set(this.#record.landed)],
      finished: namesOn("finished"),
      failed: namesOn("failed"),
    };
    return Object.values(lines).some(({ length }) => length > 0) ? { since, ...lines } : null;
  }
}
