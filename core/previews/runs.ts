// The run script: starting it, stopping it, and how it stands.

import pLimit, { type LimitFunction } from "p-limit";
import type { RunReport, RunState } from "../../protocol/previews.ts";
import type { Worktree } from "../../protocol/worktrees.ts";
import { chooseHook, requireHook } from "../repos/config.ts";
import type { ScriptKey } from "../scripts/script_runner.ts";
import type { Dependencies } from "../worktrees/dependencies.ts";
import { scriptSpec } from "../worktrees/script_spec.ts";
import { labelOf } from "../worktrees/worktrees.ts";
import type { Servers } from "./servers.ts";

/** A run ends with all that it started, so a script that puts its servers in the background has to wait for them. */
const WAIT_FOR_JOBS = '\n\nstatus=$?; [ "$status" = 0 ] || exit "$status"; wait';
/** How Node, Python, Go, Ruby, Vite and Django say it. */
const PORT_IN_USE = /EADDRINUSE|AddrInUse|address already in use|port (\d+ )?is already in use/i;

export class Runs extends DisposableStack {
  readonly #deps: Dependencies;
  readonly #servers: Servers;
  /** A worktree's starts and stops take turns. */
  readonly #turns = new Map<string, LimitFunction>();

  constructor(deps: Dependencies, servers: Servers) {
    super();
    this.#deps = deps;
    this.#servers = servers;
    const { scripts, worktrees } = deps;
    this.defer(scripts.changed.on(({ name, worktreeId }) => name === "run" && this.#show(worktreeId)));
    // A slow repository's worktrees are listed after the start.
    this.defer(worktrees.changed.on(({ id, run }) => !run && scripts.hasRun(keyOf(id)) && this.#show(id)));
    this.defer(worktrees.removed.on((id) => this.#turns.delete(id)));
    for (const { id } of worktrees.list()) this.#show(id);
  }

  /** Ends the run of each worktree that was deleted while no daemon ran. It has no row from which to stop it. */
  async endOrphans(): Promise<void> {
    const { repos, worktrees, scripts } = this.#deps;
    await Promise.all(repos.trackers().map(({ listed }) => listed));
    const orphans = scripts.running().filter(({ name, worktreeId }) => name === "run" && !worktrees.find(worktreeId));
    if (!this.disposed) await Promise.all(orphans.map(({ worktreeId }) => scripts.forget(worktreeId)));
  }

  /** Does nothing if it is running. */
  start(id: string): Promise<Worktree> {
    const { worktrees, scripts } = this.#deps;
    return this.#inTurn(id, async () => {
      if (scripts.isRunning(keyOf(id))) return;
      const worktree = worktrees.get(id);
      const script = await requireHook(this.#deps.repos.tracker(worktree.repoId), "run", `run ${labelOf(worktree)}`);
      const spec = await scriptSpec(this.#deps, worktree, script + WAIT_FOR_JOBS);
      // Most servers read PORT. BROWSER keeps them from opening a window on the daemon's machine.
      const env = { ...spec.env, PORT: spec.env.ARBORETUM_PORT!, BROWSER: "none" };
      await scripts.start(keyOf(id), { ...spec, env, timeoutSeconds: Infinity, endsWhole: true });
      if (!worktrees.find(id)) await scripts.forget(id);
    });
  }

  /** Stopping one that has failed clears its failure. */
  stop(id: string): Promise<Worktree> {
    const { scripts } = this.#deps;
    return this.#inTurn(id, async () => {
      if (await this.stateOf(id) === "failed") await scripts.dismiss(keyOf(id));
      await scripts.stop(keyOf(id));
      await this.#servers.refresh();
    });
  }

  /** A server of the run script takes the whole script with it, which might otherwise start it again. */
  async stopServer(id: string, port: number): Promise<Worktree> {
    const server = await this.#servers.get(id, port);
    if (server.startedBy === "run") return await this.stop(id);
    await this.#servers.end([server]);
    return this.#deps.worktrees.get(id);
  }

  async stateOf(id: string): Promise<RunState> {
    const { scripts } = this.#deps;
    if (scripts.isRunning(keyOf(id))) return "running";
    const { failure, wasInterrupted } = await scripts.resultOf(keyOf(id));
    return failure && !wasInterrupted ? "failed" : "stopped";
  }

  /** Whether there is one, approved or not. */
  async report(id: string): Promise<RunReport> {
    const { worktrees, repos, scripts } = this.#deps;
    const hook = await chooseHook(repos.tracker(worktrees.get(id).repoId), "run").catch((error: Error) => error);
    const state = await this.stateOf(id);
    const failure = state === "failed" ? await scripts.failureOf(keyOf(id)) : null;
    const printed = await scripts.output(keyOf(id));
    const cause = PORT_IN_USE.test(printed.output.slice(-4000))
      ? ": its port is in use. Stop the program that has the port, or have the script listen on `$PORT`"
      : "";
    return {
      ...{ state, ...printed },
      error: hook instanceof Error ? hook.message : failure && failure + cause,
      script: typeof hook === "string" ? hook : "",
      unapproved: typeof hook === "string" || hook instanceof Error ? null : hook,
    };
  }

  async #inTurn(id: string, work: () => Promise<void>): Promise<Worktree> {
    this.#deps.worktrees.get(id);
    const inTurn = this.#turns.get(id) ?? pLimit(1);
    this.#turns.set(id, inTurn);
    await inTurn(work);
    await this.#show(id);
    return this.#deps.worktrees.get(id);
  }

  async #show(id: string): Promise<void> {
    const state = await this.stateOf(id);
    const run = state === "stopped" ? undefined : state;
    if (run !== this.#deps.worktrees.find(id)?.run) this.#deps.worktrees.annotate(id, { run });
  }
}

function keyOf(worktreeId: string): ScriptKey {
  return { worktreeId, name: "run" };
}
