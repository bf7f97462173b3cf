// Keeps the second half of a double click from landing on whatever has moved into the place of the first one's target.

import { useEffect } from "preact/hooks";

const DOUBLE_CLICK_MS = 500;
/** As far as a finger drifts between two taps. */
const SAME_SPOT_PX = 10;

export function useDoubleClickGuard(): void {
  useEffect(() => {
    let last: { event: MouseEvent; control: Element | null } | undefined;
    function onClick(event: MouseEvent): void {
      // A click that a key made has no place.
      if (event.detail === 0) return;
      const control = (event.target as Element).closest("button, a");
      const isRepeat = last && event.timeStamp - last.event.timeStamp < DOUBLE_CLICK_MS &&
        Math.hypot(event.clientX - last.event.clientX, event.clientY - last.event.clientY) < SAME_SPOT_PX;
      if (isRepeat && last?.control && control && control !== last.control) {
        event.preventDefault();
        event.stopPropagation();
      } else last = { event, control };
    }
    addEventListener("click", onClick, true);
    return () => removeEventListener("click", onClick, true);
  }, []);
}
