// An agent's executable: whether it is installed, and in a version that Arboretum can follow.

import { execFile } from "node:child_process";
import { stat } from "node:fs/promises";
import { promisify } from "node:util";
import { type AgentInfo, agentName } from "../../protocol/agents.ts";
import type { DaemonOptions } from "../context.ts";
import { isOlder } from "../platform/compare_versions.ts";
import { messageOf, Refusal } from "../platform/refusal.ts";
import { findProgram } from "../terminal/launch.ts";

const PATIENCE_MS = 15_000;
const MAX_ANSWER_BYTES = 16 * 2 ** 20;
/** A launcher can stay the same file while the program behind it is updated. */
const FRESH_MS = 5 * 60_000;

export interface ProgramRequirements {
  name: string;
  oldest: string;
  /** A newer one is started, with a warning. */
  tested?: string;
  /** What to do if it is missing, and if it is too old. */
  install: string;
  update: string;
}

export class AgentProgram {
  readonly #id: string;
  readonly #requirements: ProgramRequirements;
  readonly #options: Pick<DaemonOptions, "home" | "env">;
  #known: { stamp: string; at: number; version: Promise<string> } | undefined;

  constructor(
    id: string,
    readonly bin: string,
    requirements: ProgramRequirements,
    options: Pick<DaemonOptions, "home" | "env">,
  ) {
    [this.#id, this.#requirements, this.#options] = [id, requirements, options];
  }

  /** Runs nothing if it is not installed. */
  async describe(): Promise<AgentInfo> {
    const { name, oldest, tested, install, update } = this.#requirements;
    const file = await findProgram(this.bin, this.#options.home, this.#options.env);
    const info = { id: this.#id, name, installed: file !== undefined, version: null };
    if (!file) return { ...info, problem: `${missing(this.bin)}. ${install}` };
    try {
      const version = await this.#versionOf(file);
      if (isOlder(version, oldest)) {
        return { ...info, version, problem: `version ${version} is older than ${oldest}. ${update}` };
      }
      if (!tested || !isOlder(tested, version)) return { ...info, version };
      const warning = `${name} ${version} is newer than ${tested}, which Arboretum was tested with. ` +
        "If a session's state looks wrong, use its terminal";
      return { ...info, version, warning };
    } catch (error) {
      return { ...info, problem: `\`${this.bin} --version\` failed: ${messageOf(error)}` };
    }
  }

  async assertUsable(): Promise<void> {
    assertUsable(await this.describe());
  }

  /** What it prints. */
  async ask(args: string[]): Promise<string> {
    const { home: cwd, env } = this.#options;
    const file = await findProgram(this.bin, cwd, env);
    if (!file) throw new Error(missing(this.bin));
    const run = promisify(execFile)(file, args, { cwd, env, timeout: PATIENCE_MS, maxBuffer: MAX_ANSWER_BYTES });
    run.child.stdin?.end();
    const { stdout } = await run.catch((error: Error & { stderr?: string; killed?: boolean }) => {
      throw new Error(error.killed ? "it did not answer in time" : error.stderr?.trim().slice(-300) || error.message);
    });
    return stdout;
  }

  async #versionOf(file: string): Promise<string> {
    const stamp = `${file} ${(await stat(file)).mtimeMs}`;
    if (this.#known?.stamp !== stamp || performance.now() - this.#known.at > FRESH_MS) {
      const version = this.ask(["--version"]).then((said) =>
        /\d+\.\d+\.\d+/.exec(said)?.[0] ?? Promise.reject(new Error("it printed no version"))
      );
      this.#known = { stamp, at: performance.now(), version };
    }
    return await this.#known.version;
  }
}

export function missing(bin: string): string {
  return `"${bin}" ${bin.includes("/") ? "is not an executable file" : "was not found on PATH"}`;
}

export function assertUsable({ id, problem }: AgentInfo): void {
  if (problem) throw new Refusal("invalid", `Cannot start ${agentName(id)}: ${problem}`);
}
