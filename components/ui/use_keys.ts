// Single-key shortcuts. They rest while the user types, in a text box or a terminal, and while a modal is open.

import { useLayoutEffect, useRef } from "preact/hooks";
import { isTyping } from "./typing.ts";

/** `keys` is by `KeyboardEvent.key`. */
export function useKeys(keys: Record<string, (() => unknown) | undefined>): void {
  const latest = useRef(keys);
  latest.current = keys;
  useLayoutEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      const run = latest.current[event.key];
      if (!run || event.ctrlKey || event.metaKey || event.altKey || event.repeat || isTyping(event)) return;
      if (document.querySelector("dialog[open]")) return;
      event.preventDefault();
      run();
    }
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);
}

/** For `onKeyDown`: the up and down arrows move the focus among the descendants that match `selector`. */
export function moveFocus(event: KeyboardEvent, selector: string): void {
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (!step) return;
  const stops = [...(event.currentTarget as HTMLElement).querySelectorAll<HTMLElement>(selector)];
  const index = stops.indexOf(event.target as HTMLElement);
  if (index < 0) return;
  event.preventDefault();
  stops[index + step]?.focus();
}
