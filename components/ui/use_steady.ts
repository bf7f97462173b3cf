// Keeps a tap meant for one thing from landing on what has just taken its place.

import type { RefObject } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";

/** Longer than it takes to notice a change and hold back a finger that is already moving. */
const SETTLE_MS = 500;

/** True once `value` has stayed the same for a moment. */
export function useSettled(value: unknown): boolean {
  const [settled, setSettled] = useState<{ value: unknown }>();
  useEffect(() => {
    const timer = setTimeout(() => setSettled({ value }), SETTLE_MS);
    return () => {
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
  const [top, setTop] = useState<number>();
  const measure = (): void => setTop(layoutTop(ref.current));
  useLayoutEffect(measure);
  useEffect(() => {
    // Whatever pushes the element along also changes the size of something around it.
    const observer = new ResizeObserver(measure);
    for (let box = ref.current; box; box = box.parentElement) observer.observe(box);
    return () => observer.disconnect();
  }, []);
  return useSettled(top);
}
