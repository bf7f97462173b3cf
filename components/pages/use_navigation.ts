// Follows links, Back and Forward without loading a document, where the page can be drawn in place.

import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Live } from "../client/live.ts";
import { navigationRequested } from "../shell/navigate.ts";
import { closeOverlay } from "../shell/open_overlay.ts";
import { pageAt } from "./page_at.tsx";

interface Shown {
  /** Undefined while it is still the one that the server rendered. */
  page?: VNode;
  /** The next page's script is on its way. */
  isLoading: boolean;
}

export function useNavigation(live: Live): Shown {
  const [shown, setShown] = useState<Shown>({ isLoading: false });
  useLayoutEffect(() => {
    let { pathname } = location;
    let latest: URL | undefined;

    async function go(url: URL, entry: "push" | "replace" | "existing"): Promise<void> {
      latest = url;
      closeOverlay();
      setShown(({ page }) => ({ page, isLoading: true }));
      // A script is missing after an upgrade, or without a network. Loading the document deals with both.
      const page = await pageAt(url, live).catch(() => undefined);
      if (latest !== url) return;
      setShown((before) => ({ page: page ?? before.page, isLoading: false }));
      if (!page) return entry === "existing" ? location.reload() : location[entry === "push" ? "assign" : entry](url);
      pathname = url.pathname;
      if (entry === "existing") return;
      history[entry === "push" && url.href !== location.href ? "pushState" : "replaceState"](null, "", url);
    }

    function onClick(event: MouseEvent): void {
      const link = (event.target as Element).closest("a");
      if (!link || link.origin !== location.origin || link.target || link.hash || link.hasAttribute("download")) return;
      if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
      event.preventDefault();
      go(new URL(link.href), "push");
    }

    function onHistoryMove(): void {
      if (location.pathname !== pathname) return void go(new URL(location.href), "existing");
      // The page follows its own query. One that was still on its way is no longer wanted.
      latest = undefined;
      setShown(({ page }) => ({ page, isLoading: false }));
    }

    addEventListener("click", onClick);
    addEventListener("popstate", onHistoryMove);
    navigationRequested.on(({ path, replace }) => go(new URL(path, location.href), replace ? "replace" : "push"));
  }, []);
  return shown;
}
