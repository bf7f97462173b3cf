// Who may open which preview: a link that works once trades itself for a cookie.

import { Emitter } from "../../protocol/emitter.ts";
import { hashSecret, newSecret } from "../auth/tokens.ts";
import type { Store } from "../platform/store/store.ts";
import type { Table } from "../platform/store/table.ts";

const TICKET_LIFETIME_MS = 60_000;
export const GRANT_LIFETIME_MS: number = 7 * 24 * 3600_000;
/** Of tickets, and of grants. Beyond it the oldest ends. */
const MAX_COUNT = 200;

/** What one link, and then its cookie, opens. */
export interface PreviewTarget {
  deviceId: string;
  worktreeId: string;
  /** Where the worktree is, if not here. */
  machine?: string;
  /** Null until the worktree's first server is up. */
  port: number | null;
  /** Where the browser sees the preview. */
  origin: string;
  /** Other previews, and perhaps the dashboard, have the same host name. */
  sharesHost: boolean;
  /** Where that browser sees the dashboard. */
  dashboardOrigin: string;
}

export interface Grant extends PreviewTarget {
  /** The hash of its secret. */
  id: string;
  expiresAt: number;
}

export class Grants {
  /** Carries the grant's id. Whatever it holds open must close at once. */
  readonly ended: Emitter<string> = new Emitter();
  readonly #table: Table<Grant>;
  readonly #tickets = new Map<string, Grant>();
  readonly #isSignedIn: (deviceId: string) => boolean;

  constructor(store: Store, isSignedIn: (deviceId: string) => boolean) {
    this.#table = store.table("preview_grants");
    this.#isSignedIn = isSignedIn;
  }

  get hasAny(): boolean {
    return this.#table.values().some(({ expiresAt }) => expiresAt > Date.now());
  }

  /** Returns the link's secret. */
  issueTicket(target: PreviewTarget): string {
    const secret = newSecret();
    const id = hashSecret(secret);
    this.#tickets.set(id, { ...target, id, expiresAt: Date.now() + TICKET_LIFETIME_MS });
    for (const oldest of [...this.#tickets.keys()].slice(0, -MAX_COUNT)) this.#tickets.delete(oldest);
    return secret;
  }

  /** Uses the ticket up, and returns the cookie's secret. */
  async redeem(ticket: string, hostname: string): Promise<{ grant: Grant; secret: string } | undefined> {
    const target = this.#tickets.get(hashSecret(ticket));
    if (!target || !this.#isValid(target, hostname)) return;
    this.#tickets.delete(target.id);
    const secret = newSecret();
    const grant = { ...target, id: hashSecret(secret), expiresAt: Date.now() + GRANT_LIFETIME_MS };
    const surplus = this.#table.values().sort((a, b) => b.expiresAt - a.expiresAt).slice(MAX_COUNT);
    await Promise.all([
      this.#endGrants((it) =>
        surplus.includes(it) || it.expiresAt < Date.now() ||
        (grant.sharesHost && it.deviceId === grant.deviceId && it.origin === grant.origin)
      ),
      this.#table.set(grant.id, grant),
    ]);
    return { grant, secret };
  }

  find(secret: string, hostname: string): Grant | undefined {
    const grant = this.#table.get(hashSecret(secret));
    if (grant && this.#isValid(grant, hostname)) return grant;
  }

  /** A grant opens one port for good. Returns that port, which another request may have set first. */
  async fixPort({ id }: Grant, port: number): Promise<number | null> {
    const grant = this.#table.get(id);
    if (grant?.port === null) await this.#table.set(id, { ...grant, port });
    return this.#table.get(id)?.port ?? null;
  }

  async end(matches: (target: PreviewTarget) => boolean): Promise<void> {
    for (const ticket of this.#tickets.values()) if (matches(ticket)) this.#tickets.delete(ticket.id);
    await this.#endGrants(matches);
  }

  async #endGrants(matches: (grant: Grant) => boolean): Promise<void> {
    await Promise.all(
      this.#table.values().filter(matches).map(({ id }) => {
        const saved = this.#table.keep(id, undefined);
        this.ended.emit(id);
        return saved;
      }),
    );
  }

  #isValid({ expiresAt, origin, deviceId }: Grant, hostname: string): boolean {
    return Date.now() < expiresAt && new URL(origin).hostname === hostname && this.#isSignedIn(deviceId);
  }
}
