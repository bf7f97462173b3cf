// Keeps a tap meant for one thing from landing on what has just taken its place.

import type { RefObject } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

/** Longer than it takes to notice a change and hold back a finger that is already moving. */
const SETTLE_MS = 500;

let isHydrating = true;

/** From now on, what appears was not in the server's HTML. */
export function endHydration(): void {
  isHydrating = false;
}

/** For how long the server's HTML is known to have been on the screen. */
function shownAlreadyMs(): number {
  const [paint] = performance.getEntriesByName("first-contentful-paint");
  const [page] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  return paint && page ? performance.now() - Math.max(paint.startTime, page.domInteractive) : 0;
}

/** True once `value` has stayed the same for a moment. */
export function useSettled(value: unknown): boolean {
  const [settled, setSettled] = useState<{ value: unknown }>();
  useLayoutEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    function settleAfter(shownMs: number): void {
      clearTimeout(timer);
      // Even a timer of no length would wait for a frame, and for whatever else a new page has to do.
      if (shownMs >= SETTLE_MS) setSettled({ value });
      else timer = setTimeout(() => setSettled({ value }), SETTLE_MS - shownMs);
    }
    settleAfter(isHydrating ? shownAlreadyMs() : 0);
    // With scripts from its cache, the browser reports the first paint only after hydration.
    const paints = isHydrating ? new PerformanceObserver(() => settleAfter(shownAlreadyMs())) : undefined;
    paints?.observe({ type: "paint" });
    return () => {
      paints?.disconnect();
      clearTimeout(timer);
      setSettled(undefined);
    };
  }, [value]);
  return settled !== undefined && settled.value === value;
}

/** Where an element is in its page's layout, which scrolling does not change. */
function layoutTop(element: Element | null): number {
  return element instanceof HTMLElement ? element.offsetTop + layoutTop(element.offsetParent) : 0;
}

/** True once the element has been on the page, in the same place, for a moment. */
export function useSteady(ref: RefObject<HTMLElement>): boolean {
  const lastTop = useRef<number>();
  const [moves, setMoves] = useState(0);
  function measure(): void {
    const top = layoutTop(ref.current);
    if (top !== (lastTop.current ?? top)) setMoves((count) => count + 1);
    lastTop.current = top;
  }
  useLayoutEffect(measure);
  useEffect(() => {
    // Whatever pushes the element along also changes the size of something around it.
    const observer = new ResizeObserver(measure);
    for (let box = ref.current; box; box = box.parentElement) observer.observe(box);
    return () => observer.disconnect();
  }, []);
  return useSettled(moves);
}
