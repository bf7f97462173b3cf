// Keeps a conversation at its end while the reader is there, and keeps their place when they are not.
//
// The scroller is a reversed column, so it is measured from the bottom: it opens at the end before any script runs, and
// earlier pages move nothing. Only growth below the reader has to be made up for.

import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** This close to the end still counts as being there. */
const SLACK_PX = 24;

export interface Scroll {
  scroller: RefObject<HTMLDivElement>;
  /** The scroller's only child. Its children are what the reader's place is held by. */
  content: RefObject<HTMLDivElement>;
  /** The end is on screen, in a tab that is. */
  isWatched: boolean;
  isAtEnd: boolean;
  toEnd(): void;
}

export function useScroll(): Scroll {
  const scroller = useRef<HTMLDivElement>(null);
  const content = useRef<HTMLDivElement>(null);
  const [isAtEnd, setAtEnd] = useState(true);
  const [isShown, setShown] = useState(false);

  useLayoutEffect(() => {
    const [box, column] = [scroller.current, content.current];
    if (!box || !column) return;
    const fromEnd = (element: Element): number =>
      column.getBoundingClientRect().bottom - element.getBoundingClientRect().top;
    let place: { element: Element; fromEnd: number } | undefined;
    const hold = (element?: Element | null): void => {
      place = element ? { element, fromEnd: fromEnd(element) } : undefined;
    };

    const settle = (): void => {
      setShown(box.clientHeight > 0 && !document.hidden);
      if (box.clientHeight === 0) return;
      const growth = place?.element.isConnected ? fromEnd(place.element) - place.fromEnd : 0;
      // Any write would stop a flick on iOS.
      if (Math.abs(growth) >= 1) box.scrollTop -= growth;
      const atEnd = box.scrollTop > -SLACK_PX;
      const { top } = box.getBoundingClientRect();
      const rows = atEnd ? [] : [...column.querySelectorAll(":scope > [data-entry]")];
      hold(rows.find((row) => row.getBoundingClientRect().bottom > top));
      setAtEnd(atEnd);
    };

    const listening = new AbortController();
    const { signal } = listening;
    box.addEventListener("scroll", settle, { signal, passive: true });
    document.addEventListener("visibilitychange", settle, { signal });
    // What unfolds does so below the finger that asked for it, even at the end.
    box.addEventListener("click", ({ target }) => {
      const row = (target as Element).closest("button")?.closest("[data-entry]");
      if (row) hold(row);
    }, { signal, capture: true });
    const sizes = new ResizeObserver(settle);
    sizes.observe(column);
    sizes.observe(box);
    return () => {
      listening.abort();
      sizes.disconnect();
    };
  }, []);

  return { scroller, content, isAtEnd, isWatched: isAtEnd && isShown, toEnd: () => scroller.current?.scrollTo(0, 0) };
}
