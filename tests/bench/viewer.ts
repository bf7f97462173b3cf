// The one client that every server is measured with. It is npm's `ws`, since Deno's own leaves Nagle's algorithm on.

import { Buffer } from "node:buffer";
import { once } from "node:events";
import { Emitter } from "../../protocol/emitter.ts";
import { WebSocket } from "../libraries/ws.ts";
import { until } from "../support/until.ts";

export const SIZE = { cols: 120, rows: 40 };

/** What differs between one server's protocol and another's. */
export interface Dialect {
  /** The terminal's bytes in a message, if it has any. */
  output(message: Buffer, isBinary: boolean): Buffer | undefined;
  input(text: string): void;
  /** Flow control. Both are totals of bytes. */
  progress(received: number, processed: number): void;
}

export async function connect(url: string, protocols: string[], headers = {}): Promise<WebSocket> {
  const socket = new WebSocket(url.replace("http", "ws"), protocols, { headers, perMessageDeflate: false });
  await once(socket, "open");
  return socket;
}

export class Viewer implements Disposable {
  received = 0;
  /** It empties its socket at once, as a browser does, and then takes this long over the bytes. */
  bytesPerMs = Infinity;
  readonly #socket: WebSocket;
  readonly #dialect: Dialect;
  readonly #output = new Emitter<Buffer>();
  readonly #timers = new Set<ReturnType<typeof setTimeout>>();
  #processed = 0;
  #busyUntil = 0;

  constructor(socket: WebSocket, dialect: Dialect) {
    this.#socket = socket;
    this.#dialect = dialect;
    socket.on("message", (message: Buffer, isBinary: boolean) => {
      const bytes = dialect.output(message, isBinary);
      if (bytes) this.#take(bytes);
    });
  }

  /** Types `keys`, and resolves with the milliseconds until the viewer has worked its way to `mark`. */
  async time(keys: string, mark: string): Promise<number> {
    let tail = "";
    let shownAt = 0;
    using listening = new DisposableStack();
    listening.defer(this.#output.on((bytes) => {
      const text = tail + bytes.toString("latin1");
      if (text.includes(mark)) shownAt ||= this.#busyUntil;
      tail = text.slice(-mark.length);
    }));
    const shown = until(`"${mark}"`, this.#output, () => shownAt);
    const start = performance.now();
    if (keys) this.#dialect.input(keys);
    return await shown - start;
  }

  /** Resolves with how long the shell took to reach the end of `command`. The mark is in no command's echo. */
  run(command: string): Promise<number> {
    return this.time(`${command}; echo '#'done'#'\r`, "#done#");
  }

  [Symbol.dispose](): void {
    for (const timer of this.#timers) clearTimeout(timer);
    this.#socket.removeAllListeners("message").terminate();
  }

  #take(bytes: Buffer): void {
    const now = performance.now();
    const total = this.received += bytes.length;
    this.#busyUntil = Math.max(now, this.#busyUntil) + bytes.length / this.bytesPerMs;
    this.#output.emit(bytes);
    if (this.#busyUntil === now) this.#processed = total;
    else {
      const timer = setTimeout(() => {
        this.#timers.delete(timer);
        this.#dialect.progress(this.received, this.#processed = Math.max(this.#processed, total));
      }, this.#busyUntil - now);
      this.#timers.add(timer);
    }
    this.#dialect.progress(this.received, this.#processed);
  }
}
