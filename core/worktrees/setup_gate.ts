// Holds back the edits and commands of an agent that was started beside setup. The gate is a file, which the agent
// looks at by itself, so it stays closed while no daemon runs.

import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Emitter } from "../../protocol/emitter.ts";
import type { Context } from "../context.ts";
import type { WorktreeSessions } from "./worktree_sessions.ts";
import type { Worktrees } from "./worktrees.ts";

export interface GateOpening {
  worktreeId: string;
  /** Call it at once. The gate opens when `work` has settled. */
  waitFor(work: Promise<unknown>): void;
}

/** Returns its path. It is synchronous, so that a closing cannot overtake a later opening. */
export function syncGateFile(dataDir: string, worktreeId: string, isClosed: boolean): string {
  const path = join(dataDir, "gates", worktreeId);
  if (isClosed) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, "");
  } else rmSync(path, { force: true });
  return path;
}

export class SetupGate extends DisposableStack {
  /** Setup is over, and the held session has yet to change anything. */
  readonly opening: Emitter<GateOpening> = new Emitter();
  readonly #dataDir: string;
  readonly #worktrees: Worktrees;
  /** By worktree. */
  readonly #confirmations = new Map<string, PromiseWithResolvers<void> & { sessionId: string }>();

  constructor({ options }: Context, deps: { worktrees: Worktrees; worktreeSessions: WorktreeSessions }) {
    super();
    [this.#dataDir, this.#worktrees] = [options.dataDir, deps.worktrees];
    const stopListening = deps.worktreeSessions.gateConfirmed?.on((sessionId) => {
      const [id] = this.#worktrees.records.entries().find(([, it]) => it.besideSetup?.sessionId === sessionId) ?? [];
      if (id) this.#confirmation(id, sessionId).resolve();
    });
    if (stopListening) this.defer(stopListening);
    // Once a repository is forgotten, nothing else would ever let its sessions go on.
    this.defer(this.#worktrees.removed.on((id) => this.#open(id)));
  }

  /** The session that has the task, and is known to stop at the gate. */
  heldSessionIn(worktreeId: string): string | undefined {
    const beside = this.#worktrees.records.get(worktreeId)?.besideSetup;
    return beside?.hasTask ? beside.sessionId : undefined;
  }

  /** Resolves once the session has shown that it will stop at the gate. With its hooks turned off, it never does. */
  untilConfirmed(worktreeId: string, sessionId: string): Promise<void> {
    return this.#confirmation(worktreeId, sessionId).promise;
  }

  /** Call it before the record says that the gate is open. */
  async announceOpening(worktreeId: string): Promise<void> {
    const work: Promise<unknown>[] = [];
    if (this.heldSessionIn(worktreeId)) this.opening.emit({ worktreeId, waitFor: (it) => work.push(it) });
    await Promise.allSettled(work);
  }

  /** Makes the file agree with the worktree's record. */
  sync(worktreeId: string): void {
    if (this.#worktrees.records.get(worktreeId)?.besideSetup) syncGateFile(this.#dataDir, worktreeId, true);
    else this.#open(worktreeId);
  }

  #open(worktreeId: string): void {
    this.#confirmations.delete(worktreeId);
    syncGateFile(this.#dataDir, worktreeId, false);
  }

  #confirmation(worktreeId: string, sessionId: string): PromiseWithResolvers<void> {
    const known = this.#confirmations.get(worktreeId);
    if (known?.sessionId === sessionId) return known;
    const fresh = { ...Promise.withResolvers<void>(), sessionId };
    this.#confirmations.set(worktreeId, fresh);
    return fresh;
  }
}
