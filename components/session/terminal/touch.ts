// Scrolls a terminal with a finger, which xterm.js does not do. Sideways panning is left to the browser.

import type { Terminal } from "@xterm/xterm";

/** What is left of a fling's speed after each frame. */
const FRICTION = 0.94;
/** A finger that has rested this long before lifting flings nothing. */
const RESTED_MS = 80;
const FRAME_MS = 16;

/** `room` is the box around the terminal, which scrolls when the grid is larger. */
export function scrollByTouch(room: HTMLElement, terminal: Terminal, signal: AbortSignal): void {
  let first: PointerEvent | undefined;
  let last: PointerEvent | undefined;
  let pxPerFrame = 0;
  let frame = 0;
  /** The part of a row that has been swiped but not yet scrolled. */
  let owed = 0;

  function scroll(px: number, at: PointerEvent): void {
    const before = room.scrollTop;
    const { viewportY, baseY } = terminal.buffer.active;
    if (viewportY === baseY) room.scrollTop += px;
    if (room.scrollTop !== before) return;

    owed += px / ((terminal.element?.offsetHeight ?? room.offsetHeight) / terminal.rows);
    const rows = Math.trunc(owed);
    owed -= rows;
    scrollRows(terminal, rows, at);
  }

  function glide(from: PointerEvent): void {
    if (signal.aborted || Math.abs(pxPerFrame *= FRICTION) < 1) return;
    scroll(pxPerFrame, from);
    frame = requestAnimationFrame(() => glide(from));
  }

  const on = (name: "pointerdown" | "pointermove" | "pointerup", listener: (event: PointerEvent) => void): void =>
    room.addEventListener(name, (event) => event.pointerType === "touch" && event.isPrimary && listener(event), {
      signal,
    });

  // A touch anywhere ends a fling, which would otherwise carry the screen away from what the key bar has just typed.
  addEventListener("pointerdown", () => cancelAnimationFrame(frame), { capture: true, signal });
  on("pointerdown", (event) => [first, last, pxPerFrame] = [event, event, 0]);
  on("pointermove", (event) => {
    if (!last) return;
    const px = last.clientY - event.clientY;
    pxPerFrame = px * FRAME_MS / Math.max(FRAME_MS / 2, event.timeStamp - last.timeStamp);
    scroll(px, last = event);
  });
  on("pointerup", (event) => {
    if (last && event.timeStamp - last.timeStamp < RESTED_MS) glide(event);
    last = undefined;
  });
  // Chrome would run a fling of its own, which moves nothing here, and swallow the next tap as the one that stops it.
  room.addEventListener("touchmove", (event) => {
    if (!first || !last || event.touches.length > 1 || !event.cancelable) return;
    if (Math.abs(last.clientY - first.clientY) > Math.abs(last.clientX - first.clientX)) event.preventDefault();
  }, { passive: false, signal });
}

/** A program that tracks the mouse, or has a screen of its own, scrolls itself: xterm.js tells it of a wheel. */
function scrollRows(terminal: Terminal, rows: number, { clientX, clientY }: PointerEvent): void {
  if (terminal.modes.mouseTrackingMode === "none" && terminal.buffer.active.type === "normal") {
    return terminal.scrollLines(rows);
  }
  const notch = { deltaY: Math.sign(rows), deltaMode: WheelEvent.DOM_DELTA_LINE, clientX, clientY, cancelable: true };
  for (let n = 0; n < Math.abs(rows); n++) terminal.element?.dispatchEvent(new WheelEvent("wheel", notch));
}
