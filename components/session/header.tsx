// Whose page this is, and what can be done to the session.

import { AppWindow, ArrowLeft } from "lucide-preact";
import type { VNode } from "preact";
import type { SessionSummary } from "../../protocol/sessions.ts";
import { placeOf, titleOf } from "../../protocol/standing.ts";
import { useApi, useLive } from "../client/live.ts";
import { sessionActions, worktreeActions } from "./actions.ts";
import { StandingMark } from "./standing_mark.tsx";
import { Badge } from "../ui/badge.tsx";
import { Button, IconButton } from "../ui/button.tsx";
import { Menu } from "../ui/menu.tsx";
import { TaskCost } from "../usage/task_cost.tsx";
import { openPreview } from "../worktree/run/actions.ts";

export function SessionHeader({ session }: { session: SessionSummary }): VNode {
  const api = useApi();
  const live = useLive();
  const worktree = live.worktree(session.worktreeId);
  const others = live.waiting(session.id);
  const back = others > 0 ? `Dashboard, where ${others} more need you` : "Dashboard";
  const actions = [...worktree ? worktreeActions(api, worktree) : [], ...sessionActions(api, session)];
  return (
    <header class="flex min-h-12 min-w-0 flex-1 items-center gap-2 px-1 lg:pl-4">
      <Button variant="ghost" icon={ArrowLeft} href="/" aria-label={back} class="shrink-0 gap-0.5! px-1.5! lg:hidden">
        {others > 0 && <Badge tone="attention">{others}</Badge>}
      </Button>
      <div class="min-w-0 flex-1">
        <h1 class="truncate text-sm font-semibold">{titleOf(session)}</h1>
        <p class="flex items-center gap-2 text-xs text-muted">
          <StandingMark session={session} />
          <span title={session.cwd} class="truncate">{placeOf(session, live)}</span>
          <TaskCost worktreeId={session.worktreeId} />
        </p>
      </div>
      {worktree?.servers && (
        <IconButton
          icon={AppWindow}
          label="Preview"
          onClick={() => openPreview(api, worktree.id)}
        />
      )}
      {actions.length > 0 && <Menu label="Session actions" items={actions} />}
    </header>
  );
}
