// Several terminals side by side. They are observed, so watching never changes a session's size.

import { Columns2, Eye, X } from "lucide-preact";
import type { VNode } from "preact";
import { useLive } from "../components/live/live.ts";
import { useAttention } from "../components/live/use_attention.ts";
import { StandingMark } from "../components/sessions/standing_mark.tsx";
import { openOverlay } from "../components/shell/overlays.tsx";
import { Shell } from "../components/shell/shell.tsx";
import { Terminal } from "../components/terminal/terminal.tsx";
import { Button, IconButton } from "../components/ui/button.tsx";
import { Empty } from "../components/ui/notice.tsx";
import { useStored } from "../components/ui/use_stored.ts";
import type { Overview } from "../protocol/live.ts";
import { placeOf, titleOf } from "../protocol/standing.ts";

/** More than this cannot be read, and browsers allow a page only so many GPU contexts. */
const MAX_PANES = 6;

export default function Watch({ overview }: { overview: Overview }): VNode {
  return (
    <Shell overview={overview} title="Side by side" page="watch">
      <Panes />
    </Shell>
  );
}

function Panes(): VNode {
  const live = useLive();
  const [hidden, setHidden] = useStored<string[]>("watch.hidden", []);
  const running = live.sessions.value.filter(({ managed, status }) => managed && status !== "exited");
  const shown = running.filter(({ id }) => !hidden.includes(id)).slice(0, MAX_PANES);
  const rest = running.filter((session) => !shown.includes(session));
  useAttention({ sessionIds: shown.map(({ id }) => id), queue: false });
  // In a full grid, the last pane makes room.
  const show = (id: string): void =>
    setHidden([...rest, ...shown.slice(MAX_PANES - 1)].map((other) => other.id).filter((other) => other !== id));

  return (
    <>
      <header class="flex min-h-12 flex-wrap items-center gap-2 border-b bg-surface px-4 py-1.5">
        <h1 class="mr-auto text-sm font-semibold">Side by side</h1>
        {rest.map((session) => (
          <Button
            key={session.id}
            icon={Eye}
            title={placeOf(session, live)}
            onClick={() => show(session.id)}
          >
            <span class="max-w-40 truncate">{titleOf(session)}</span>
          </Button>
        ))}
      </header>
      {shown.length === 0
        ? (
          <Empty icon={Columns2} title="No terminal to watch" hint="Running sessions appear here, side by side.">
            <Button variant="primary" onClick={() => openOverlay({ name: "newTask" })}>Start a task</Button>
          </Empty>
        )
        : (
          <div class="grid min-h-0 flex-1 auto-rows-[minmax(16rem,1fr)] grid-cols-1 gap-2 overflow-y-auto p-2 md:has-[>*+*]:grid-cols-2">
            {shown.map((session) => (
              <section key={session.id} class="flex min-h-0 flex-col overflow-hidden rounded-lg border bg-surface">
                <div class="flex items-center gap-2 pl-3 text-sm">
                  <a href={`/sessions/${session.id}`} class="min-w-0 flex-1 truncate py-1.5 hover:underline">
                    <span class="font-medium">{titleOf(session)}</span>{" "}
                    <span class="text-xs text-muted">{placeOf(session, live)}</span>
                  </a>
                  <StandingMark session={session} />
                  <IconButton
                    icon={X}
                    label={`Hide ${titleOf(session)}`}
                    onClick={() =>
                      setHidden([...hidden, session.id])}
                  />
                </div>
                <Terminal session={session} observer />
              </section>
            ))}
          </div>
        )}
    </>
  );
}
