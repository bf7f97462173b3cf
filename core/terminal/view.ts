// One viewer's connection to a shim. The daemon only passes things along it: the shim makes every decision.

import { Buffer } from "node:buffer";
import { INPUT, RESYNC } from "../../protocol/frames.ts";
import { RESET, sameSize, type Size, type ViewerMode } from "../../protocol/terminal.ts";
import { messageOf, Refusal } from "../platform/refusal.ts";
import { MAX_QUEUED_INPUT_BYTES } from "./shim/input_queue.ts";
import type { FromShim, ToShim } from "./shim/protocol.ts";
import { sendInPieces } from "./shim/viewer.ts";
import { Wire } from "./shim/wire.ts";
import { isShimGone, type SessionFiles } from "./files.ts";

export interface ViewRequest extends Size {
  mode: ViewerMode;
}

/** Nothing is called before `Session.view` has returned. */
export interface ViewEvents {
  /** OUTPUT or RESYNC. `payload` is valid only during the call. */
  sendData(type: number, payload: Uint8Array): void;
  resized(size: Size): void;
  refused(refusal: Refusal): void;
}

export class View implements Disposable {
  readonly #wire: Wire<FromShim, ToShim>;
  readonly #events: ViewEvents;
  readonly #onClose: () => void;
  #shown = false;
  #closed = false;

  /** `size` is what the terminal's size is expected to be. If it turns out otherwise, `resized` comes first. */
  constructor(files: SessionFiles, request: ViewRequest, public size: Size, events: ViewEvents, onClose: () => void) {
    this.#events = events;
    this.#onClose = onClose;
    this.#wire = new Wire(files.connect());
    this.#wire.send({ type: "view", mode: request.mode, cols: request.cols, rows: request.rows });
    this.#relay(files);
  }

  input(bytes: Uint8Array): void {
    if (this.#wire.backlog + bytes.length > MAX_QUEUED_INPUT_BYTES) throw inputFull();
    this.#wire.sendData(INPUT, bytes);
  }

  send(message: ToShim & { type: "ack" | "resize" | "fit" }): void {
    if (this.#wire.backlog <= 2 * MAX_QUEUED_INPUT_BYTES) this.#wire.send(message);
  }

  [Symbol.dispose](): void {
    if (this.#closed) return;
    this.#closed = true;
    // Keys typed just before leaving still arrive.
    this.#wire.flushed().then(() => this.#wire.close());
    this.#onClose();
  }

  async #relay(files: SessionFiles): Promise<void> {
    const error = await this.#wire.receive({
      message: (message) => {
        if (this.#closed) return;
        if (message.type === "resized") this.#resized(message);
        else if (message.type === "input_full") this.#events.refused(inputFull());
      },
      data: (type, payload) => {
        this.#shown = true;
        if (!this.#closed) this.#events.sendData(type, payload);
      },
    }).catch((error: unknown) => error);
    if (this.#closed) return;
    if (error && !isShimGone(error)) {
      return this.#events.refused(
        new Refusal("unavailable", `Cannot open the session's terminal: ${messageOf(error)}`),
      );
    }
    if (this.#shown) return;

    // No shim is there, so the session is over.
    const last = await files.lastScreen();
    if (this.#closed) return;
    if (last) this.#resized(last.screen);
    sendInPieces(this.#events, RESYNC, Buffer.from(last?.snapshot ?? RESET));
  }

  #resized({ cols, rows }: Size): void {
    if (!sameSize(this.size, { cols, rows })) this.#events.resized(this.size = { cols, rows });
  }
}

export function inputFull(): Refusal {
  return new Refusal("conflict", "Cannot send more input: the program has not read what came before", "input_full");
}
