// An agent that the config file names by its command. Arboretum gives it a terminal, and knows nothing else of it.

import { Buffer } from "node:buffer";
import { type AgentInfo, agentName } from "../../protocol/agents.ts";
import type { DaemonOptions } from "../context.ts";
import { Refusal } from "../platform/refusal.ts";
import { findProgram } from "../terminal/launch.ts";
import { MAX_ARGUMENT_BYTES } from "./adapter.ts";
import { missing } from "./program.ts";

const PLACEHOLDER = "{prompt}";

export class TerminalAgent {
  readonly #words: string[];
  readonly #options: Pick<DaemonOptions, "home" | "env">;

  constructor(readonly id: string, words: string[], options: Pick<DaemonOptions, "home" | "env">) {
    [this.#words, this.#options] = [words, options];
  }

  /** It is not run, since no flag is known that it would only answer. */
  async describe(): Promise<AgentInfo> {
    const [bin = ""] = this.#words;
    const installed = await findProgram(bin, this.#options.home, this.#options.env) !== undefined;
    const problem = installed ? undefined : `${missing(bin)}. Install it, or correct "agents" in the config file`;
    return { id: this.id, name: agentName(this.id), installed, version: null, terminalOnly: true, problem };
  }

  /** The prompt takes the place of `{prompt}`, or else comes last. With no prompt, that argument is left out. */
  argv(prompt: string): string[] {
    if (Buffer.byteLength(prompt) > MAX_ARGUMENT_BYTES) {
      const reason = `it takes its prompt as an argument, of at most ${MAX_ARGUMENT_BYTES / 1024} KiB`;
      throw new Refusal("too_large", `Cannot start ${agentName(this.id)}: ${reason}`);
    }
    const hasPrompt = (word: string): boolean => word.includes(PLACEHOLDER);
    const words = this.#words.some(hasPrompt) ? this.#words : [...this.#words, PLACEHOLDER];
    // A space keeps a prompt from being read as a flag.
    const text = prompt.replace(/^-/, " -");
    return prompt
      ? words.map((word) => word.replaceAll(PLACEHOLDER, () => text))
      : words.filter((it) => !hasPrompt(it));
  }
}
