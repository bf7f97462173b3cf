// `<data-dir>/status/<session id>`: what each session's status line was last told.

import { type FSWatcher, mkdirSync, readFileSync, rmSync, statSync, watch } from "node:fs";
import { join } from "node:path";
import { Emitter } from "../../../protocol/emitter.ts";
import type { Context } from "../../context.ts";
import type { StatusReported } from "../adapter.ts";
import { parseStatus } from "./status_line.ts";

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
      this.#watcher ??= watch(directory, (_, name) => name && this.changed.emit(name)).on("error", this.#logFailure);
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
