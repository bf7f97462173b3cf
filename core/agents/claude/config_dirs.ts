// The folders in which Claude Code keeps its files: the usual one, and any that a wrapper or an alias has chosen.

import { realpathSync } from "node:fs";
import { Emitter } from "../../../protocol/emitter.ts";
import type { Context } from "../../context.ts";
import type { Table } from "../../platform/store/table.ts";
import { configDirOf } from "./transcripts/files.ts";

export class ConfigDirs {
  readonly added: Emitter<string> = new Emitter();
  readonly usual: string;
  readonly #others: Table<true>;
  readonly #logFailure: (error: unknown) => void;

  constructor({ options, store, log }: Context) {
    this.usual = options.claudeDir;
    this.#others = store.table("claude.config_dirs");
    this.#logFailure = log.failure("claude.save");
  }

  list(): string[] {
    return [...new Set([this.usual, ...this.#others.entries().map(([directory]) => directory)])];
  }

  /** Every hook names its transcript, which is the only sign of a `CLAUDE_CONFIG_DIR` that the daemon did not set. */
  learnFrom(transcriptPath: string): void {
    const directory = configDirOf(transcriptPath);
    if (!directory || this.list().some((known) => known === directory || realPath(known) === realPath(directory))) {
      return;
    }
    this.#others.set(directory, true).catch(this.#logFailure);
    this.added.emit(directory);
  }
}

/** A path that does not exist stays as it is. */
function realPath(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return path;
  }
}
