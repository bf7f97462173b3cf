// The running sessions' terminals in a grid. A pane only observes, and so changes no size, until it is asked to type.
// It is too small to count as looking: turns stay unread, and notifications are sent.

import { Columns2, Eye, Keyboard, X } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { SessionSummary } from "../../../protocol/sessions.ts";
import { placeOf, titleOf } from "../../../protocol/standing.ts";
import { useLive } from "../../client/live.ts";
import { StandingMark } from "../standing_mark.tsx";
import { openOverlay } from "../../shell/open_overlay.ts";
import { Button, IconButton } from "../../ui/button.tsx";
import { Menu } from "../../ui/menu.tsx";
import { Empty } from "../../ui/notice.tsx";
import { useStored } from "../../ui/use_stored.ts";
import { Terminal } from "./terminal.tsx";

/** More than this cannot be read, and browsers allow a page only so many GPU contexts. */
const MAX_PANES = 6;

export function Panes(): VNode {
  const live = useLive();
  const [hidden, setHidden] = useStored<string[]>("watch.hidden", []);
  const running = live.sessions.value.filter(({ managed, status }) => managed && status !== "exited");
  const shown = running.filter(({ id }) => !hidden.includes(id)).slice(0, MAX_PANES);
  const rest = running.filter((session) => !shown.includes(session));

  // In a full grid, the last pane makes room.
  const show = (id: string): void =>
    setHidden([...rest, ...shown.slice(MAX_PANES - 1)].map((other) => other.id).filter((other) => other !== id));
  // Its room goes to the panes that stay, and not to one that was left out.
  const hide = (id: string): void => setHidden([...rest.map((other) => other.id), id]);
  const others = rest.map((session) => ({
    label: `${titleOf(session)} · ${placeOf(session, live)}`,
    icon: Eye,
    run: () => show(session.id),
  }));

  return (
    <>
      <header class="flex min-h-12 items-center gap-1 border-b bg-surface pr-2 pl-4">
        <h1 class="mr-auto text-sm font-semibold">Side by side</h1>
        {rest.length > 0 && <span class="text-xs text-muted">{rest.length} not shown</span>}
        {rest.length > 0 && <Menu label="Show another" items={others} />}
      </header>
      {shown.length === 0
        ? (
          <Empty icon={Columns2} title="No terminal to watch" hint="Running sessions appear here, side by side.">
            <Button variant="primary" onClick={() => openOverlay({ name: "newTask" })}>Start a task</Button>
          </Empty>
        )
        : (
          <div class="grid min-h-0 flex-1 auto-rows-[minmax(16rem,1fr)] grid-cols-1 gap-2 overflow-y-auto p-2 md:has-[>*+*]:grid-cols-2">
            {shown.map((session) => <Pane key={session.id} session={session} onHide={() => hide(session.id)} />)}
          </div>
        )}
    </>
  );
}

function Pane({ session, onHide }: { session: SessionSummary; onHide(): void }): VNode {
  const [typing, setTyping] = useState(false);
  const title = titleOf(session);
  return (
    <section class="flex min-h-0 flex-col overflow-hidden rounded-lg border bg-surface">
      <div class="flex items-center pl-3 text-sm">
        <a href={`/sessions/${session.id}`} class="min-w-0 flex-1 truncate py-1.5 hover:underline">
          <span class="font-medium">{title}</span> <span class="text-xs text-muted">{placeOf(session, useLive())}</span>
        </a>
        <StandingMark session={session} class="mx-2" />
        <IconButton
          icon={Keyboard}
          label={`Type in ${title}, at this size`}
          aria-pressed={typing}
          class="aria-pressed:bg-accent-soft aria-pressed:text-accent max-sm:hidden"
          onClick={() => setTyping(!typing)}
        />
        <IconButton icon={X} label={`Hide ${title}`} onClick={onHide} />
      </div>
      <Terminal session={session} observer={!typing} eager={typing} />
    </section>
  );
}
