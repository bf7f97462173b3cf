// The way around: a sidebar with every session at the desk, and a bar of icons on a phone.

import { Columns2, History, Inbox, Plus, Search, Settings } from "lucide-preact";
import type { VNode } from "preact";
import type { SessionSummary } from "../../protocol/sessions.ts";
import { placeOf, titleOf } from "../../protocol/standing.ts";
import { useLive } from "../client/live.ts";
import { StandingMark } from "../session/standing_mark.tsx";
import { Badge, Key } from "../ui/badge.tsx";
import { Button, IconButton } from "../ui/button.tsx";
import { SidebarUsage } from "../usage/windows.tsx";
import { openOverlay } from "./open_overlay.ts";

export const PAGES = {
  dashboard: { label: "Dashboard", href: "/", icon: Inbox },
  watch: { label: "Side by side", href: "/watch", icon: Columns2 },
  history: { label: "History", href: "/history", icon: History },
  settings: { label: "Settings", href: "/settings", icon: Settings },
} as const;

export type PageName = keyof typeof PAGES;

const LINK = "rounded-md px-2 text-sm -outline-offset-2 hover:bg-sunken aria-[current=page]:bg-sunken touch:min-h-11";

function Logo(): VNode {
  return (
    <a href="/" class="mr-auto flex min-h-11 items-center gap-2 rounded-md px-2 font-semibold">
      <img src="/icon.svg" alt="" width={22} height={22} /> Arboretum
    </a>
  );
}

export function TopBar({ page }: { page?: PageName }): VNode {
  return (
    <nav aria-label="Pages" class="flex items-center border-b bg-surface px-1 lg:hidden">
      <Logo />
      {(["dashboard", "history", "settings"] as const).map((name) => (
        <IconButton key={name} {...PAGES[name]} class={name === page ? "text-accent!" : ""} />
      ))}
    </nav>
  );
}

export function Sidebar({ page, sessionId }: { page?: PageName; sessionId?: string }): VNode {
  const live = useLive();
  const waiting = live.waiting();
  const listed = live.sessions.value.filter(({ id, status }) => status !== "exited" || id === sessionId);
  return (
    <nav
      aria-label="Pages and sessions"
      class="flex w-68 shrink-0 flex-col gap-0.5 border-r bg-surface p-2 max-lg:hidden"
    >
      <a href="#main" class="sr-only focus:not-sr-only">Skip to the page</a>
      <div class="flex items-center">
        <Logo />
        <IconButton icon={Search} label="Search and commands" onClick={() => openOverlay({ name: "palette" })} />
      </div>
      <Button icon={Plus} class="mb-2" onClick={() => openOverlay({ name: "newTask" })}>
        <span class="flex-1 text-left">New task</span>
        <span aria-hidden="true" class="flex text-muted">
          <Key>N</Key>
        </span>
      </Button>
      {Object.entries(PAGES).map(([name, { label, href, icon: Icon }]) => (
        <a
          key={name}
          href={href}
          aria-current={name === page && "page"}
          class={`flex min-h-8 items-center gap-2 ${LINK}`}
        >
          <Icon size={16} class="text-muted" />
          <span class="flex-1">{label}</span>
          {name === "dashboard" && waiting > 0 && <Badge tone="attention">{waiting}</Badge>}
        </a>
      ))}
      {listed.length > 0 && <h2 class="mt-4 mb-1 px-2 text-xs font-medium text-muted">Sessions</h2>}
      <div class="flex min-h-0 flex-col gap-0.5 overflow-y-auto">
        {listed.map((session) => <SessionLink key={session.id} session={session} current={session.id === sessionId} />)}
      </div>
      <SidebarUsage />
    </nav>
  );
}

function SessionLink({ session, current }: { session: SessionSummary; current: boolean }): VNode {
  return (
    <a href={`/sessions/${session.id}`} aria-current={current && "page"} class={`shrink-0 py-1.5 ${LINK}`}>
      <span class="block truncate">{titleOf(session)}</span>
      <span class="flex items-center gap-2">
        <span class="min-w-0 flex-1 truncate text-xs text-muted">{placeOf(session, useLive())}</span>
        <StandingMark session={session} />
      </span>
    </a>
  );
}
