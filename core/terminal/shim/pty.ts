// One program on a pseudo-terminal. A shim has one for life, so its descriptors close with the process.

import type { Socket } from "node:net";
import type { Size } from "../../../protocol/terminal.ts";
import { InputQueue } from "./input_queue.ts";
import { C, check, cString, IS_MACOS, libc, struct } from "./libc.ts";
import type { ExitStatus, Launch } from "./protocol.ts";
import { readMaster } from "./pty_reader.ts";
import { reap, spawnOn } from "./spawn.ts";

/** How long a program has to save its work and go. */
const GRACE_MS = 5000;
const READ_BYTES = 16 * 1024;
/** More than the kernel holds, and yet an end to it when a background job never stops writing. */
const MAX_DRAIN_BYTES = 256 * 1024;
/** A shell echoes well within this, and the shim does nothing else meanwhile. */
const ECHO_MS = 1;
const CTRL_C = 0x03;

export interface PtyEvents {
  /** `chunk` is valid only during the call. */
  output(chunk: Uint8Array): void;
  /** Comes after the program's last output. */
  exit(status: ExitStatus): void;
}

export class Pty {
  readonly pid: number;
  readonly #events: PtyEvents;
  readonly #master: number;
  /** Held open, so that reading the master neither fails nor loses the tail when the program exits. */
  readonly #slave: number;
  readonly #reader: Socket;
  /** A `pollfd` for the master's output. */
  readonly #poll: Int32Array<ArrayBuffer>;
  readonly #buffer = new Uint8Array(READ_BYTES);
  // Not through `#reader`, which never writes again after finding the terminal full.
  readonly #input = new InputQueue((bytes) => libc.write(this.#master, bytes, BigInt(bytes.length)));
  #exited = false;
  #ending: { groups: number[]; killed: Promise<void> } | undefined;

  constructor(launch: Launch, events: PtyEvents) {
    this.#events = events;
    const flags = C.O_RDWR | C.O_NOCTTY | C.O_CLOEXEC;
    this.#master = check("open a terminal", libc.posix_openpt(flags | C.O_NONBLOCK));
    this.#poll = Int32Array.of(this.#master, C.POLLIN);
    check("claim the terminal", libc.grantpt(this.#master));
    check("unlock the terminal", libc.unlockpt(this.#master));
    const path = Deno.UnsafePointerView.getCString(libc.ptsname(this.#master)!);
    this.#slave = check(`open ${path}`, libc.open(cString(path), flags));

    const settings = this.#settings();
    settings[0]! |= C.IUTF8;
    libc.tcsetattr(this.#slave, C.TCSANOW, settings);
    this.resize(launch);

    Deno.addSignalListener("SIGCHLD", () => this.#reap());
    this.pid = spawnOn(path, launch);

    this.#reader = readMaster(this.#master, this.#buffer, (count) => {
      events.output(this.#buffer.subarray(0, count));
      return !this.#reader.isPaused();
    });
  }

  get hasQueuedInput(): boolean {
    return this.#input.bytes > 0;
  }

  /** Returns false, having written nothing, when the program has exited or too much waits for it to read. */
  write(bytes: Uint8Array): boolean {
    if (this.#exited) return false;
    if (this.hasQueuedInput && this.#interrupts(bytes)) {
      // The kernel discards pending input at an interrupt, but would never see one that waits behind a paste.
      this.#input.clear();
      libc.tcflush(this.#slave, C.TCIFLUSH);
    }
    return this.#input.push(bytes);
  }

  resize({ cols, rows }: Size): void {
    const size = new Uint16Array([rows, cols, 0, 0]);
    if (IS_MACOS && Deno.build.arch === "aarch64") {
      libc.ioctlOnStack(this.#master, C.TIOCSWINSZ, 0, 0, 0, 0, 0, 0, size);
    } else libc.ioctl(this.#master, C.TIOCSWINSZ, size);
  }

  /** While paused, the program blocks as soon as the kernel's small buffer is full. */
  setPaused(paused: boolean): void {
    if (paused || this.#exited) this.#reader.pause();
    else this.#reader.resume();
  }

  /** Delivers the output that is waiting, paused or not, up to about `limit` bytes. */
  drain(limit: number): void {
    while (limit > 0 && !this.#exited) {
      const count = libc.read(this.#master, this.#buffer, BigInt(READ_BYTES));
      if (count <= 0) return;
      this.#events.output(this.#buffer.subarray(0, count));
      limit -= count;
    }
  }

  /** Waits a moment for what was just typed to come back, which spares the echo a turn of the event loop. */
  awaitEcho(): void {
    if (!this.#reader.isPaused() && libc.poll(this.#poll, 1n, ECHO_MS) > 0) this.drain(1);
  }

  /** Asks the program and its foreground job to go, and kills them if they stay. */
  end(): void {
    if (this.#ending || this.#exited) return;
    const groups = [...new Set([this.pid, libc.tcgetpgrp(this.#master)])].filter((group) => group > 1);
    const send = (signal: number): void => groups.forEach((group) => libc.kill(-group, signal));
    // An interactive shell ignores SIGTERM.
    send(C.SIGHUP);
    send(C.SIGTERM);
    const killed = new Promise((resolve) => setTimeout(resolve, GRACE_MS)).then(() => send(C.SIGKILL));
    this.#ending = { groups, killed };
  }

  /** Resolves once nothing that `end` signalled is left to kill: a job can outlast its shell. */
  async settled(): Promise<void> {
    if (this.#ending?.groups.some((group) => libc.kill(-group, 0) === 0)) await this.#ending.killed;
  }

  kill(): void {
    libc.kill(-this.pid, C.SIGKILL);
  }

  #settings(): Uint32Array<ArrayBuffer> {
    const termios = struct();
    libc.tcgetattr(this.#slave, termios);
    return termios;
  }

  #interrupts(bytes: Uint8Array): boolean {
    return bytes.length === 1 && bytes[0] === CTRL_C && (this.#settings()[C.LFLAG_WORD]! & C.ISIG) !== 0;
  }

  #reap(): void {
    const status = reap(this.pid);
    if (!status) return;
    this.drain(MAX_DRAIN_BYTES);
    this.#exited = true;
    this.#reader.pause();
    this.#input.clear();
    this.#events.exit(status);
  }
}
