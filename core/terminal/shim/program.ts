// A running program with its recent output, its screen and its viewers.

import { Buffer } from "node:buffer";
import { Emitter } from "../../../protocol/emitter.ts";
import type { Size } from "../../../protocol/terminal.ts";
import { type ViewedTerminal, ViewerSet } from "./viewer_set.ts";
import { Batcher } from "./batcher.ts";
import { Emulator } from "./emulator.ts";
import type { Exit, ExitStatus, Launch, Screen } from "./protocol.ts";
import { Pty } from "./pty.ts";
import { Ring } from "./ring.ts";
import { Skimmer } from "./skimmer.ts";
import { unfinishedTail } from "./unfinished.ts";

/** Twice `LAGGING_BYTES`, so that a viewer is given up on well before its next byte is overwritten. */
const RING_BYTES = 2 * 1024 * 1024;
/** The longest escape sequence that a viewer can join in the middle of. */
const MAX_SEQUENCE_BYTES = 128 * 1024;

export class Program implements ViewedTerminal {
  readonly ring = new Ring(RING_BYTES);
  readonly viewers = new ViewerSet(this);
  readonly pty: Pty;
  /** The revision has grown. */
  readonly revised = new Emitter();
  /** It was resized, or it exited. */
  readonly statusChanged = new Emitter();
  exit: Exit | null = null;
  readonly #emulator: Emulator;
  readonly #skimmer: Skimmer;
  #revision = 0;
  #inputs = 0;

  constructor(launch: Launch) {
    const batcher = new Batcher(() => {
      this.viewers.advance();
      this.#skimmer.notice();
    });
    this.#emulator = new Emulator(launch, (answer) => this.pty.write(Buffer.from(answer)));
    this.#skimmer = new Skimmer(this.ring, this.#emulator);
    this.pty = new Pty(launch, {
      output: (chunk) => {
        this.ring.append(chunk);
        batcher.add(chunk.length);
        this.#revise();
      },
      exit: (status) => this.#exited(status),
    });
  }

  get size(): Size {
    return this.#emulator.size;
  }

  screen(): Screen {
    this.#skimmer.catchUp();
    return { revision: this.#revision, inputs: this.#inputs, ...this.#emulator.read() };
  }

  snapshot(): Uint8Array {
    this.#skimmer.catchUp();
    const recent = this.ring.read(Math.max(0, this.ring.end - MAX_SEQUENCE_BYTES));
    return Buffer.concat([Buffer.from(this.#emulator.snapshot()), unfinishedTail(recent)]);
  }

  /** A snapshot that includes the output which is still waiting in the kernel. */
  printed(): string {
    this.pty.drain(MAX_SEQUENCE_BYTES);
    this.#skimmer.catchUp();
    return this.#emulator.snapshot();
  }

  /** Returns false if the program cannot take it. */
  write(input: Uint8Array): boolean {
    if (!this.pty.write(input)) return false;
    this.#inputs++;
    this.#revise();
    return true;
  }

  /** Writes only if nothing has happened since `revision`, counting output and input that are still on their way. */
  writeIf(revision: number, input: Uint8Array): boolean {
    this.pty.drain(1);
    return revision === this.#revision && !this.pty.hasQueuedInput && this.write(input);
  }

  resize(size: Size): void {
    if (this.exit) return;
    this.#skimmer.catchUp();
    this.#emulator.resize(size);
    this.pty.resize(size);
    this.#revise();
    this.statusChanged.emit();
  }

  setPaused(paused: boolean): void {
    this.pty.setPaused(paused);
  }

  #revise(): void {
    this.#revision++;
    this.revised.emit();
  }

  #exited(status: ExitStatus): void {
    this.viewers.finish();
    this.exit = { ...status, at: Date.now(), screen: this.screen(), snapshot: this.#emulator.snapshot() };
    this.statusChanged.emit();
  }
}
