// The root of every signed-in island. It holds the live overview and its socket while pages come and go.

import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Overview } from "../../protocol/live.ts";
import { Live, LiveContext } from "../client/live.ts";
import { useApp } from "../shell/pwa/use_app.ts";
import { useVisibleHeight } from "../shell/pwa/use_visible_height.ts";
import { useDoubleClickGuard } from "../ui/use_double_click_guard.ts";
import { endHydration } from "../ui/use_steady.ts";
import { useNavigation } from "./use_navigation.ts";

/** `children` is the page that the server rendered. It is shown until the user goes to another. */
export function App({ overview, children }: { overview: Overview; children: ComponentChildren }): VNode {
  const [live] = useState(() => new Live(overview));
  const { page, isLoading } = useNavigation(live);
  useApp(live);
  useVisibleHeight();
  useDoubleClickGuard();
  useLayoutEffect(endHydration, []);
  return (
    <LiveContext.Provider value={live}>
      {page ?? children}
      {isLoading && <div class="page-loading fixed top-0 left-0 z-50 h-0.5 bg-accent" />}
    </LiveContext.Provider>
  );
}
