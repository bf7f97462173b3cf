// A daemon that may die at any moment, and the ways in which an actor can still get something done with it.

import assert from "node:assert/strict";
import { setTimeout as delay } from "node:timers/promises";
import { Emitter } from "../../protocol/emitter.ts";
import { Api, ApiError, IDEMPOTENCY_HEADER, type List } from "../../protocol/rest.ts";
import type { SessionSummary } from "../../protocol/sessions.ts";
import type { Rig } from "../support/claude_rig.ts";
import { PROGRAM } from "../support/daemon.ts";
import { TICKS } from "../support/processes.ts";
import { until } from "../support/until.ts";

/** What actors ask of the daemon, and so what a kill can be aimed at. */
export const DEEDS = [
  "prompt",
  "answer",
  "create",
  "remove",
  "restore",
  "purge",
  "start",
  "end",
  "land",
  "check",
  "rewind",
  "undo",
  "start elsewhere",
] as const;
export type Deed = typeof DEEDS[number];

/** A wait that outlasts so many daemons gets one that is left alive, so that a stuck actor fails and does not idle. */
const MOST_DEATHS_IN_A_WAIT = 25;

/** One kind of user. A round checks what it did, and leaves nothing under way. */
export type Actor = { round(): Promise<void> };

export class Stage {
  readonly counts: Record<string, number> = {};
  readonly acting = new Emitter<Deed>();
  readonly revived = new Emitter();
  /** The sessions that must last the whole run. */
  readonly residents: SessionSummary[] = [];
  #alive = Promise.withResolvers<void>();
  #deaths = 0;
  #waits = new Map<Promise<unknown>, number>();
  #startMs = 500;

  constructor(readonly rig: Rig) {
    this.#alive.resolve();
  }

  count(what: string): void {
    this.counts[what] = (this.counts[what] ?? 0) + 1;
  }

  /** Resolves with undefined if the daemon died before it answered. The deed may then have been done, or not. */
  async attempt<T>(deed: Deed, call: (api: Api) => Promise<T>): Promise<{ result: T } | undefined> {
    const reply = await this.#call((api) => (this.acting.emit(deed), call(api)));
    this.count(reply ? deed : `${deed}, cut off`);
    return reply;
  }

  /** Posts under one key until the answer comes, as a page does. For routes whose keys outlive a restart. */
  async insist<T>(deed: Deed, path: string, body: unknown): Promise<T> {
    const { url, token } = this.rig.daemon;
    const key = crypto.randomUUID();
    const api = new Api({
      ...{ url, token },
      fetch: (url, init) => ((init.headers as Headers).set(IDEMPOTENCY_HEADER, key), fetch(url, init)),
    });
    const post = () =>
      this.attempt(deed, () => api.post<T>(path, body)).catch((error) => {
        if (error.code === "link_lost") this.count(`${deed}, link lost`);
        else if (error.code !== "machine_offline") throw error;
      });
    return (await this.until(() => `an answer from ${path}`, post, TICKS)).result;
  }

  async get<T>(path: string): Promise<T> {
    return (await this.#call((api) => api.get<T>(path)) ?? { result: await this.get<T>(path) }).result;
  }

  async list<T>(path: string): Promise<T[]> {
    return (await this.get<List<T>>(path)).items;
  }

  async until<T>(what: () => string, check: () => T | Promise<T>, event = this.rig.daemon.changed) {
    const wait = this.#untilAcrossDeaths(what, check, event);
    this.#waits.set(wait, this.#deaths);
    return await wait.finally(() => this.#waits.delete(wait));
  }

  async finishLongWaits(): Promise<void> {
    for (const [wait, since] of this.#waits) {
      if (this.#deaths - since < MOST_DEATHS_IN_A_WAIT) continue;
      this.count("pauses for a long wait");
      await wait;
    }
  }

  /** Each daemon gets the whole deadline, since one that is killed young has not failed. */
  async #untilAcrossDeaths<T>(what: () => string, check: () => T | Promise<T>, event: Rig["daemon"]["changed"]) {
    const events = {
      on: (look: () => void) => {
        const stops = [event.on(look), this.revived.on(look)];
        return () => stops.forEach((stop) => stop());
      },
    };
    while (true) {
      const deaths = this.#deaths;
      const { found } = await until(what, events, async () => {
        const found = await check();
        return (found || deaths !== this.#deaths) && { found };
      }).catch((error) => {
        // One look can outlast several daemons, when each dies before it answers.
        if (deaths === this.#deaths || !error.message.startsWith("Timed out")) throw error;
        return { found: undefined };
      });
      if (found) return found;
    }
  }

  async kill(): Promise<void> {
    const { daemon } = this.rig;
    this.#alive = Promise.withResolvers();
    this.#deaths++;
    assert.equal((await daemon.stop("SIGKILL")).signal, "SIGKILL", "The daemon had died by itself");
    assert.equal(daemon.stderr, "");
    this.count("kills");
  }

  /** Starts a daemon and kills it that far through its start, while it recovers from the last kill. */
  async killStarting(fraction: number): Promise<void> {
    const { env, dataDir, home } = this.rig.sandbox;
    const [program, ...args] = [...PROGRAM, "--port", "0", "--data-dir", dataDir];
    const doomed = new Deno.Command(program, { args, cwd: home, env, clearEnv: true, stdout: "null", detached: true })
      .spawn();
    await delay(fraction * this.#startMs);
    doomed.kill("SIGKILL");
    await doomed.status;
    this.count("kills");
    this.count("kills during a start");
  }

  async revive(): Promise<void> {
    const { daemon } = this.rig;
    const since = performance.now();
    await daemon.start();
    this.#startMs = performance.now() - since;
    const sessions = await daemon.sessions();
    for (const { id, pid } of this.residents) {
      const found = sessions.find((session) => session.id === id);
      assert.deepEqual([found?.status, found?.pid], ["running", pid], `Session ${id} was lost`);
    }
    this.#alive.resolve();
    this.revived.emit();
  }

  async #call<T>(call: (api: Api) => Promise<T>): Promise<{ result: T } | undefined> {
    await this.#alive.promise;
    const deaths = this.#deaths;
    try {
      return { result: await call(this.rig.daemon.api) };
    } catch (error) {
      if (!(error instanceof ApiError && error.code === "unreachable" && deaths !== this.#deaths)) throw error;
    }
  }
}
