// Keeps the page above the keyboard. iOS lays its keyboard over the window, where Android shrinks the window.

import { useEffect } from "preact/hooks";

export function useVisibleHeight(): void {
  useEffect(() => {
    function follow(): void {
      // Zooming in also shrinks the viewport, and must be left to pan.
      if (!visualViewport || visualViewport.scale > 1.01) return;
      document.documentElement.style.setProperty("--visible-height", `${visualViewport.height}px`);
      // iOS has slid the page up to show the text box, which is now in sight anyway.
      scrollTo(0, 0);
    }
    const listening = new AbortController();
    for (const event of ["resize", "scroll"]) visualViewport?.addEventListener(event, follow, listening);
    return () => listening.abort();
  }, []);
}
