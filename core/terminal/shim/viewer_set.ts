// A terminal's viewers together: they set the program's pace and its size.

import { sameSize, type Size } from "../../../protocol/terminal.ts";
import { pausedUntil } from "./flow.ts";
import type { Source, Viewer } from "./viewer.ts";

/** Focus and mouse reports, which a terminal sends for somebody who is only looking. */
// deno-lint-ignore no-control-regex
const FOCUS_OR_MOUSE_REPORTS = /^(\x1b\[([IO]|<[\d;]+[Mm]|M[^]{3}))*$/;
const latin1 = new TextDecoder("latin1");

export interface ViewedTerminal extends Source {
  resize(size: Size): void;
  setPaused(paused: boolean): void;
}

export class ViewerSet {
  readonly #terminal: ViewedTerminal;
  readonly #viewers = new Set<Viewer>();
  /** The viewer whose size the terminal has. */
  #sizeOwner: Viewer | undefined;
  #paused = false;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #wakeAt = Infinity;

  constructor(terminal: ViewedTerminal) {
    this.#terminal = terminal;
  }

  join(viewer: Viewer): void {
    this.#viewers.add(viewer);
    this.#followSoleViewer();
    this.advance();
  }

  leave(viewer: Viewer): void {
    this.#viewers.delete(viewer);
    if (this.#sizeOwner === viewer) this.#sizeOwner = undefined;
    this.#followSoleViewer();
    this.advance();
  }

  setPreferredSize(viewer: Viewer, size: Size): void {
    viewer.preferredSize = size;
    if (viewer === this.#sizeOwner) this.follow(viewer);
  }

  typed(viewer: Viewer, input: Uint8Array): void {
    if (viewer !== this.#sizeOwner && !FOCUS_OR_MOUSE_REPORTS.test(latin1.decode(input))) this.follow(viewer);
  }

  follow(viewer: Viewer): void {
    if (viewer.mode !== "interactive") return;
    this.#sizeOwner = viewer;
    if (sameSize(viewer.preferredSize, this.#terminal.size)) return;
    this.#terminal.resize(viewer.preferredSize);
    for (const each of this.#viewers) each.resized(performance.now());
    this.advance();
  }

  /** Sends each viewer what it is due, and pauses or resumes the program. */
  advance(): void {
    const now = performance.now();
    let wakeAt = Infinity;
    for (const viewer of this.#viewers) wakeAt = Math.min(wakeAt, viewer.advance(now));

    const progress = this.#interactive().map(({ progress }) => progress);
    const until = pausedUntil(progress, this.#terminal.ring.end, now);
    if (this.#paused !== (until !== null)) this.#terminal.setPaused(this.#paused = until !== null);
    this.#wakeBy(Math.min(wakeAt, until ?? Infinity));
  }

  finish(): void {
    for (const viewer of this.#viewers) viewer.finish(performance.now());
  }

  #interactive(): Viewer[] {
    return [...this.#viewers].filter(({ mode }) => mode === "interactive");
  }

  #followSoleViewer(): void {
    const [first, second] = this.#interactive();
    if (first && !second) this.follow(first);
  }

  /** Waking early is harmless, so a flood's many pauses share one timer. */
  #wakeBy(time: number): void {
    if (time >= this.#wakeAt) return;
    clearTimeout(this.#timer);
    this.#wakeAt = time;
    this.#timer = setTimeout(() => {
      this.#wakeAt = Infinity;
      this.advance();
    }, Math.ceil(time - performance.now()));
  }
}
