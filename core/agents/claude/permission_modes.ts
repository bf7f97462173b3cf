// The names of permission modes differ between versions, so the installed Claude Code is asked about each, once.

import type { DaemonOptions } from "../../context.ts";
import { Refusal } from "../../platform/refusal.ts";

const PROBE_MS = 5000;
const EVERY_VERSION_HAS = ["default", "acceptEdits", "plan"];

export class PermissionModes {
  readonly #options: DaemonOptions;
  readonly #accepted = new Set<string>();

  constructor(options: DaemonOptions) {
    this.#options = options;
  }

  /** For a mode from a transcript, which another version may have written. */
  orDefault(mode: string): Promise<string> {
    if (EVERY_VERSION_HAS.includes(mode)) return Promise.resolve(mode);
    return this.check(mode).then(() => mode, () => "default");
  }

  async check(mode: string): Promise<void> {
    if (this.#accepted.has(mode)) return;
    const refusal = (reason: string): Refusal =>
      new Refusal("invalid", `Cannot use permission mode "${mode}": ${reason}`);
    if (!/^[a-z][\w-]{0,63}$/i.test(mode)) throw refusal("it is not the name of one");

    const { claudeBin, env } = this.#options;
    const args = ["--permission-mode", mode, "--version"];
    const probe = new Deno.Command(claudeBin, { args, env, clearEnv: true, signal: AbortSignal.timeout(PROBE_MS) });
    // If it cannot be run at all, starting the session says why.
    const output = await Promise.try(() => probe.output()).catch(() => undefined);
    const choices = new TextDecoder().decode(output?.stderr).match(/Allowed choices are (.*?)\.?$/m)?.[1];
    if (choices) throw refusal(`this Claude Code takes ${choices}`);
    if (output?.success) this.#accepted.add(mode);
  }
}
