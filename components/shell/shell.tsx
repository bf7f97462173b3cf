// The frame of every signed-in page: the live overview, the navigation, and what works everywhere.

import { WifiOff } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import type { Overview } from "../../protocol/live.ts";
import { Live, LiveContext, useLive } from "../client/live.ts";
import { MachineScope, OfflineLine } from "../machines/machine_scope.tsx";
import { useApp } from "./pwa/use_app.ts";
import { useVisibleHeight } from "./pwa/use_visible_height.ts";
import { Toaster } from "../ui/toast.tsx";
import { useDoubleClickGuard } from "../ui/use_double_click_guard.ts";
import { UsageStrip } from "../usage/windows.tsx";
import { Announcer } from "./announcer.tsx";
import { type PageName, Sidebar, TopBar } from "./navigation.tsx";
import { Overlays } from "./overlays.tsx";

interface ShellProps {
  overview: Overview;
  /** The tab's title. */
  title: string;
  /** Which link of the navigation is the current one. */
  page?: PageName;
  /** On a phone, the page has a header of its own in place of the top bar. */
  ownHeader?: boolean;
  /** Laid out as a column that fills the window. The page scrolls a part of itself, never the document. */
  children: ComponentChildren;
}

export function Shell({ overview, ...props }: ShellProps): VNode {
  return (
    <LiveProvider overview={overview}>
      <Frame {...props} />
    </LiveProvider>
  );
}

export function LiveProvider({ overview, children }: Pick<ShellProps, "overview" | "children">): VNode {
  const [live] = useState(() => new Live(overview));
  useApp(live);
  useVisibleHeight();
  useDoubleClickGuard();
  return <LiveContext.Provider value={live}>{children}</LiveContext.Provider>;
}

/** For a page whose title depends on live data. `sessionId` is the session that it shows. */
export function Frame(props: Omit<ShellProps, "overview"> & { sessionId?: string }): VNode {
  const { title, page, ownHeader, sessionId, children } = props;
  const live = useLive();
  const { machine } = live.session(sessionId ?? null) ?? { machine: live.pageMachine };
  return (
    <div class="fixed inset-x-0 top-0 flex h-[var(--visible-height,100dvh)] pt-[env(safe-area-inset-top)] pr-[env(safe-area-inset-right)] pb-[env(safe-area-inset-bottom)] pl-[env(safe-area-inset-left)]">
      <Sidebar page={page} sessionId={sessionId} />
      <div class="flex min-w-0 flex-1 flex-col">
        <UsageStrip />
        {!ownHeader && <TopBar page={page} />}
        <OfflineBar />
        <OfflineLine machine={machine} />
        <main id="main" class="flex min-h-0 flex-1 flex-col">
          <MachineScope machine={machine}>{children}</MachineScope>
        </main>
        <Toaster />
      </div>
      <Overlays />
      <Announcer title={title} />
    </div>
  );
}

function OfflineBar(): VNode {
  return (
    <div role="status">
      {useLive().offline.value && (
        <p class="flex items-center justify-center gap-2 bg-danger-soft px-3 py-1.5 text-xs text-danger sm:text-sm">
          <WifiOff size={16} /> Cannot reach the daemon. Reconnecting…
        </p>
      )}
    </div>
  );
}
