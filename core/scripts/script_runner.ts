// Runs a setup or teardown script in a worktree, and keeps what it prints.

import { statSync } from "node:fs";
import { rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { Hooks, Worktree } from "../../protocol/worktrees.ts";
import type { Context } from "../context.ts";
import { terminate } from "../platform/terminate.ts";
import type { RepoRecord } from "../repos/records.ts";
import type { Worktrees } from "../worktrees/worktrees.ts";

/** Below the ports that the system hands out itself. Each worktree gets the first of ten. */
const PORTS = { first: 20_000, step: 10, count: 1000 };
const PROGRESS_MS = 200;
const SHOWN_BYTES = 64 * 1024;
const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;

/**
 * Output goes to a file, so that a server which the script leaves running outlives the daemon. The script itself must
 * not, or a retry would run beside it: a watchdog ends the group if its input closes without a line.
 */
const WRAPPER = `exec 3<&0 </dev/null >>"$2" 2>&1; (read -r _ <&3 || kill -KILL 0) & exec bash -ec "$1" "$0" 3<&-`;

export class ScriptRunner {
  readonly #context: Context;
  readonly #worktrees: Worktrees;

  constructor(context: Context, worktrees: Worktrees) {
    this.#context = context;
    this.#worktrees = worktrees;
    worktrees.removed.on((id) => rm(this.#logOf(id), { force: true }).catch(context.log.failure("hook.forget")));
  }

  /** Rejects with the reason if the script fails, takes too long or is stopped. */
  async run(
    name: keyof Hooks,
    script: string,
    repo: RepoRecord,
    worktree: Worktree,
    stop?: AbortSignal,
  ): Promise<void> {
    const { options, topics } = this.#context;
    const log = this.#logOf(worktree.id);
    await Deno.mkdir(dirname(log), { recursive: true });
    await Deno.writeTextFile(log, "");
    const env = {
      ...options.env,
      ARBORETUM_REPO: repo.path,
      ARBORETUM_WORKTREE: worktree.path,
      ARBORETUM_BRANCH: worktree.branch ?? "",
      ARBORETUM_PORT: String(await this.#portOf(worktree.id)),
    };
    const where = { cwd: worktree.path, env, clearEnv: true, detached: true };
    const args = ["-c", WRAPPER, name, script, log];
    const child = new Deno.Command("sh", { args, ...where, stdin: "piped", stdout: "null", stderr: "null" }).spawn();

    const seconds = repo.settings.hookTimeoutSeconds;
    const deadline = performance.now() + seconds * 1000;
    let printed = -1;
    let stopped: string | undefined;
    const timer = setInterval(() => {
      const size = statSync(log, { throwIfNoEntry: false })?.size ?? 0;
      if (size !== printed) topics.publish(`setup:${worktree.id}`);
      printed = size;
      if (stopped) return;
      if (stop?.aborted) stopped = "was stopped";
      else if (performance.now() > deadline) stopped = `was stopped after ${seconds} s, the repository's time limit`;
      else if (size > MAX_OUTPUT_BYTES) stopped = "was stopped for printing more than 64 MiB";
      if (stopped) terminate(child, { group: true });
    }, PROGRESS_MS);

    const { success, code } = await child.status;
    clearInterval(timer);
    await new Blob(["\n"]).stream().pipeTo(child.stdin).catch(() => {/* The watchdog went with the group. */});
    topics.publish(`setup:${worktree.id}`);
    if (stopped || !success) throw new Error(`The ${name} hook ${stopped ?? `failed with exit status ${code}`}`);
  }

  /** The end of the last hook's output, as a terminal would have left it. */
  async output(id: string): Promise<string> {
    using file = await Deno.open(this.#logOf(id)).catch(() => undefined);
    if (!file) return "";
    await file.seek(Math.max(0, (await file.stat()).size - SHOWN_BYTES), Deno.SeekMode.Start);
    const bytes = new Uint8Array(SHOWN_BYTES);
    const text = new TextDecoder().decode(bytes.subarray(0, await file.read(bytes) ?? 0));
    return stripVTControlCharacters(text).split("\n").map((line) => line.trimEnd().split("\r").at(-1)).join("\n");
  }

  #logOf(id: string): string {
    return join(this.#context.options.dataDir, "hooks", `${id}.log`);
  }

  async #portOf(id: string): Promise<number> {
    const { records } = this.#worktrees;
    const others = new Set(records.entries().filter(([other]) => other !== id).map(([, { port }]) => port));
    const start = parseInt(id.slice(0, 8), 16);
    const inTurn = Array.from({ length: PORTS.count }, (_, n) => PORTS.first + (start + n) % PORTS.count * PORTS.step);
    const port = [records.get(id)?.port, ...inTurn].find((it) => it && !others.has(it)) ?? PORTS.first;
    await this.#worktrees.amend(id, { port });
    return port;
  }
}
