// The agent's side of a review, under the diff: its last reply, its open dialog, and a box to answer in.

import { ChevronDown, ChevronUp } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { agentName, isFollowed } from "../../protocol/agents.ts";
import type { ReviewView } from "../../protocol/changes.ts";
import { titleOf, withoutMarkup } from "../../protocol/standing.ts";
import { useLive } from "../client/live.ts";
import { Dock } from "../session/dock.tsx";
import { StandingMark } from "../session/standing_mark.tsx";
import { Button } from "../ui/button.tsx";
import { Markdown } from "../ui/text/markdown.tsx";
import { WorktreeLinks } from "./files/worktree_links.tsx";

export function AgentPanel(
  { worktreeId, onOpen }: { worktreeId: string; onOpen(view: ReviewView): void },
): VNode | null {
  const [isOpen, setOpen] = useState(false);
  const all = useLive().sessions.value.filter((it) => it.worktreeId === worktreeId);
  const running = all.filter(({ status }) => status !== "exited");
  const agents = all.filter((it) => isFollowed(it) && !it.readOnly).sort((a, b) => a.createdAt - b.createdAt);
  // The one that comments go to, if there is one.
  const agent = agents.findLast((it) => it.managed && running.includes(it)) ?? agents.at(-1);
  const reply = agent?.outcome?.kind === "finished" ? agent.outcome.message : "";
  const heading = agent && `${agentName(agent.command)}'s last reply`;
  const Chevron = isOpen ? ChevronDown : ChevronUp;
  if (!agent && running.length === 0) return null;

  return (
    <>
      <section
        aria-label="Agent"
        class="flex justify-center border-t bg-surface px-2 py-1.5 [&+div]:border-t-0 [&+div]:pt-0"
      >
        <div class="flex w-full max-w-4xl min-w-0 flex-col gap-1">
          <div class="flex items-center gap-2">
            <nav
              aria-label="Sessions in this worktree"
              class="flex max-w-1/2 shrink-0 flex-wrap gap-1.5 only:max-w-full empty:hidden"
            >
              {running.map((session) => (
                <Button key={session.id} href={`/sessions/${session.id}`} class="max-w-64 px-2! font-normal">
                  <StandingMark session={session} />
                  <span class={`truncate ${reply ? "max-sm:sr-only" : ""}`}>{titleOf(session)}</span>
                </Button>
              ))}
            </nav>
            {reply && (
              <button
                type="button"
                aria-expanded={isOpen}
                title={heading}
                onClick={() => setOpen(!isOpen)}
                class="flex min-h-8 min-w-0 flex-1 items-center justify-between gap-2 rounded-md px-1.5 text-left text-sm hover:bg-sunken touch:min-h-11"
              >
                <span class="line-clamp-2 wrap-anywhere">{isOpen ? heading : withoutMarkup(reply)}</span>
                <Chevron size={16} class="text-muted" />
              </button>
            )}
          </div>
          {reply && isOpen && (
            <div tabIndex={0} class="max-h-[30dvh] overflow-y-auto px-1.5 pb-1 text-sm">
              <WorktreeLinks worktreeId={worktreeId} from={agent?.cwd} onOpen={onOpen}>
                <Markdown text={reply} />
              </WorktreeLinks>
            </div>
          )}
        </div>
      </section>
      {agent && <Dock key={agent.id} session={agent} />}
    </>
  );
}
