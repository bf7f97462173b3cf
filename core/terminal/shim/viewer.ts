// One viewer of a shim's terminal: what it has been sent, and what it is due.

import { LAGGING_BYTES } from "../../../protocol/flow.ts";
import { HEADER_BYTES, OUTPUT, RESYNC } from "../../../protocol/frames.ts";
import { MAX_MESSAGE_BYTES } from "../../../protocol/limits.ts";
import { sameSize, type Size, type ViewerMode } from "../../../protocol/terminal.ts";
import { backlog, newProgress, nextStep, type Progress } from "./flow.ts";
import type { FromShim } from "./protocol.ts";
import type { Ring } from "./ring.ts";

/** What is viewed. */
export interface Source {
  readonly ring: Ring;
  readonly size: Size;
  /** The screen as of `ring.end`. */
  snapshot(): Uint8Array;
}

export interface Sink {
  send(message: FromShim): void;
  sendData(type: number, payload: Uint8Array): void;
}

/** Sends in pieces that fit a WebSocket message. Only the first piece of a snapshot is a RESYNC. */
export function sendInPieces(sink: Pick<Sink, "sendData">, type: number, payload: Uint8Array): void {
  const piece = MAX_MESSAGE_BYTES - HEADER_BYTES;
  for (let at = 0; at < payload.length; at += piece) {
    sink.sendData(at === 0 ? type : OUTPUT, payload.subarray(at, at + piece));
  }
}

export class Viewer {
  readonly progress: Progress = newProgress();
  readonly #source: Source;
  readonly #sink: Sink;
  #toldSize: Size | undefined;

  /** `preferredSize` is the size that fits the viewer's own screen. */
  constructor(source: Source, sink: Sink, readonly mode: ViewerMode, public preferredSize: Size) {
    this.#source = source;
    this.#sink = sink;
  }

  /** Ignores a total that is stale, or more than was sent. */
  acknowledge(total: number, now: number): void {
    if (!Number.isInteger(total) || total <= this.progress.acked || total > this.progress.sent) return;
    this.progress.acked = total;
    this.progress.activeAt = now;
  }

  /** Sends what flow control allows. Returns when to call again, if nothing else happens first. */
  advance(now: number): number {
    while (true) {
      const step = nextStep(this.progress, this.#source.ring.end, now);
      if (step.do === "wait") return step.until;
      if (step.do === "send") this.#sendOutput(step.from, step.to, now);
      else if (step.do === "resync") this.#resync(now);
      else this.progress.offset = null;
    }
  }

  /** Output belongs to the size that it was written for, so all of it goes before a new size, or none ever does. */
  resized(now: number): void {
    if (this.#sendRest(now)) this.#tellSize();
  }

  /** Brings the viewer to the last screen, whatever it owes. */
  finish(now: number): void {
    if (!this.#sendRest(now)) this.#resync(now);
  }

  #sendRest(now: number): boolean {
    const { progress } = this;
    const { end } = this.#source.ring;
    if (progress.offset === end) return true;
    if (backlog(progress, end) > LAGGING_BYTES) progress.offset = null;
    if (progress.offset !== null) this.#sendOutput(progress.offset, end, now);
    return progress.offset !== null;
  }

  #sendOutput(from: number, to: number, now: number): void {
    this.#send(OUTPUT, this.#source.ring.read(from, to), now);
    this.progress.offset = to;
  }

  #resync(now: number): void {
    this.#tellSize();
    this.#send(RESYNC, this.#source.snapshot(), now);
    this.progress.offset = this.#source.ring.end;
    this.progress.resyncedAt = now;
  }

  #send(type: number, payload: Uint8Array, now: number): void {
    if (this.progress.sent === this.progress.acked) this.progress.activeAt = now;
    this.progress.sent += payload.length;
    sendInPieces(this.#sink, type, payload);
  }

  #tellSize(): void {
    const { cols, rows } = this.#source.size;
    if (this.#toldSize && sameSize(this.#toldSize, { cols, rows })) return;
    this.#toldSize = { cols, rows };
    this.#sink.send({ type: "resized", cols, rows });
  }
}
