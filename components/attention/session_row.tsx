// One session under its worktree.

import type { VNode } from "preact";
import type { SessionSummary } from "../../protocol/sessions.ts";
import { lastWords, since, titleOf } from "../../protocol/standing.ts";
import { useApi } from "../client/live.ts";
import { sessionActions } from "../session/actions.ts";
import { StandingMark } from "../session/standing_mark.tsx";
import { Age } from "../ui/age.tsx";
import { Badge } from "../ui/badge.tsx";
import { Menu } from "../ui/menu.tsx";

export function SessionRow({ session }: { session: SessionSummary }): VNode {
  const api = useApi();
  const actions = sessionActions(api, session);
  return (
    <div class="flex items-center pr-1.5 pl-1.5">
      <a
        href={`/sessions/${session.id}`}
        class="grid min-h-8 min-w-0 flex-1 grid-cols-[minmax(0,1fr)_auto] items-center gap-x-3 rounded-md py-1 pr-2 pl-7.5 text-sm -outline-offset-2 hover:bg-sunken sm:flex touch:min-h-11"
      >
        <StandingMark session={session} class="max-sm:col-start-2 max-sm:row-start-1 sm:w-26" />
        <span class="flex min-w-0 items-center gap-2 sm:max-w-1/2 sm:shrink-0">
          <span class="truncate">{titleOf(session)}</span>
          {!session.managed && <Badge title="Started in another terminal">External</Badge>}
        </span>
        <span class="min-w-0 flex-1 truncate text-xs text-muted">{lastWords(session)}</span>
        <span class="flex justify-end">
          <Age at={since(session)} />
        </span>
      </a>
      {actions.length > 0
        ? <Menu label={`Actions for ${titleOf(session)}`} items={actions} />
        : <span class="w-8 touch:w-11" />}
    </div>
  );
}
