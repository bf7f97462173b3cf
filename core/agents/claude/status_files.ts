// `<data-dir>/status/<session id>`: what each session's status line was last told.

import { type FSWatcher, mkdirSync, readdirSync, readFileSync, rmSync, statSync, watch } from "node:fs";
import { join } from "node:path";
import { Emitter } from "../../../protocol/emitter.ts";
import type { Context } from "../../context.ts";
import type { StatusReported } from "../adapter.ts";
import { parseStatus } from "./status_line.ts";

/** A session that ends while no daemon runs leaves its file. By this age, every window in it has reset. */
const STALE_MS = 8 * 24 * 3_600_000;

export function statusFileOf(dataDir: string, sessionId: string): string {
  return join(dataDir, "status", sessionId);
}

export class StatusFiles implements Disposable {
  /** A session's id. */
  readonly changed: Emitter<string> = new Emitter();
  readonly #dataDir: string;
  readonly #logFailure: (error: unknown) => void;
  #watcher: FSWatcher | undefined;

  constructor({ options, log }: Context) {
    this.#dataDir = options.dataDir;
    this.#logFailure = log.failure("claude.status");
  }

  /** Call it before a session starts, and when one is found running. Sessions work without it. */
  watch(): void {
    const directory = statusFileOf(this.#dataDir, "");
    try {
      mkdirSync(directory, { recursive: true });
      if (this.#watcher) return;
      this.#watcher = watch(directory, (_, name) => name && this.changed.emit(name)).on("error", this.#logFailure);
      for (const name of readdirSync(directory)) {
        if (Date.now() - statSync(join(directory, name)).mtimeMs > STALE_MS) this.remove(name);
      }
    } catch (error) {
      this.#logFailure(error);
    }
  }

  /** Undefined while the file is missing or is being written. */
  read(sessionId: string): StatusReported | undefined {
    const file = statusFileOf(this.#dataDir, sessionId);
    try {
      return parseStatus(readFileSync(file, "utf8"), Math.floor(statSync(file).mtimeMs));
    } catch {
      return undefined;
    }
  }

  remove(sessionId: string): void {
    try {
      rmSync(statusFileOf(this.#dataDir, sessionId), { force: true });
    } catch (error) {
      this.#logFailure(error);
    }
  }

  [Symbol.dispose](): void {
    this.#watcher?.close();
  }
}
