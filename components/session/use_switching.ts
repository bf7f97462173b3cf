// Moves between sessions without loading a page.

import { useEffect, useState } from "preact/hooks";
import { NAVIGATE_EVENT, offerNavigation } from "../shell/navigate.ts";

const sessionIdIn = (path: string): string | undefined => path.match(/^\/sessions\/([\w-]+)$/)?.[1];

/** The id in the address bar. */
export function useSessionId(initial: string): string {
  const [id, setId] = useState(initial);
  useEffect(() => {
    const follow = (): void => setId(sessionIdIn(location.pathname) ?? initial);

    function onNavigate(event: Event): void {
      const path = (event as CustomEvent<string>).detail;
      if (!sessionIdIn(path)) return;
      event.preventDefault();
      history.pushState(null, "", path);
      follow();
    }

    function onClick(event: MouseEvent): void {
      const path = (event.target as Element).closest("a")?.getAttribute("href");
      const isPlain = !(event.ctrlKey || event.metaKey || event.shiftKey);
      if (path && isPlain && offerNavigation(path)) event.preventDefault();
    }

    const listening = new AbortController();
    const options = { signal: listening.signal };
    addEventListener("popstate", follow, options);
    addEventListener(NAVIGATE_EVENT, onNavigate, options);
    addEventListener("click", onClick, options);
    return () => listening.abort();
  }, []);
  return id;
}
