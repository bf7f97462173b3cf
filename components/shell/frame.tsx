// What surrounds every signed-in page: the navigation, and what works everywhere.

import { WifiOff } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { useLive } from "../client/live.ts";
import { MachineScope, OfflineLine } from "../machines/machine_scope.tsx";
import { Toaster } from "../ui/toast.tsx";
import { UsageStrip } from "../usage/windows.tsx";
import { Announcer } from "./announcer.tsx";
import { type PageName, Sidebar, TopBar } from "./navigation.tsx";
import { Overlays } from "./overlays.tsx";

interface FrameProps {
  /** The tab's title. */
  title: string;
  /** Which link of the navigation is the current one. */
  page?: PageName;
  /** The session that the page shows. */
  sessionId?: string;
  /** The machine that the page is about, if it is another. */
  machine?: string;
  /** On a phone, the page has a header of its own in place of the top bar. */
  ownHeader?: boolean;
  /** Laid out as a column that fills the window. The page scrolls a part of itself, never the document. */
  children: ComponentChildren;
}

export function Frame({ title, page, ownHeader, sessionId, machine, children }: FrameProps): VNode {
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
