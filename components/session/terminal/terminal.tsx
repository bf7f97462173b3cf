// A session's terminal on a page.

import { Maximize2, WifiOff } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { isAgent, isFollowed } from "../../../protocol/agents.ts";
import type { SessionSummary } from "../../../protocol/sessions.ts";
import { useLive } from "../../client/live.ts";
import { useModule } from "../../ui/text/use_module.ts";
import { Badge } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { Notice } from "../../ui/notice.tsx";
import { useKeys } from "../../ui/use_keys.ts";
import { useSettled } from "../../ui/use_steady.ts";
import { FindBar } from "./find_bar.tsx";
import { KeyBar } from "./key_bar.tsx";
import { TextSize, useTextSize } from "./text_size.tsx";
import type { TerminalView } from "./view.ts";

/** With fewer, as above a phone's keyboard or a tall card, Claude folds a dialog's options away, even for the daemon. */
const AGENT_ROWS = 24;

const loadView = (): Promise<typeof import("./view.ts")> => import("./view.ts");

interface TerminalProps {
  session: SessionSummary;
  /** It only watches, and never changes the session's size. */
  observer?: boolean;
  /** It takes the focus as it opens, unless something else has a use for it. */
  eager: boolean;
}

export function Terminal({ session, observer, eager }: TerminalProps): VNode {
  const live = useLive();
  const module = useModule(loadView);
  const room = useRef<HTMLDivElement>(null);
  const [view, setView] = useState<TerminalView>();
  const [fitted, setFitted] = useState(true);
  const [finding, setFinding] = useState(false);
  const [problem, setProblem] = useState<string>();
  const [fontSize, setFontSize] = useTextSize();
  const offline = live.offline.value || live.isOffline(session.machine);
  const takesKeys = !observer && !offline && session.status !== "exited";
  // The grid lags the room for a moment whenever either changes.
  const offersFit = useSettled(fitted) && !fitted && takesKeys;

  useEffect(() => {
    if (!module || !room.current) return;
    const view = new module.TerminalView(room.current, {
      client: live.terminalsOn(session.machine),
      sessionId: session.id,
      mode: observer ? "observer" : "interactive",
      fontSize,
      fewestRows: isAgent(session.command) && !observer ? AGENT_ROWS : undefined,
      multiline: isFollowed(session),
      onFind: () => setFinding(true),
      onFitted: setFitted,
      onFailed: setProblem,
    });
    setView(view);
    return () => view.close();
  }, [module, session.id, observer]);

  useEffect(() => {
    if (view) view.terminal.options.disableStdin = !takesKeys;
  }, [view, takesKeys]);

  useEffect(() => {
    const isFree = document.activeElement?.matches("body, a, [aria-pressed=true]") ?? true;
    // On a phone, the focus would raise the keyboard.
    if (eager && isFree && matchMedia("(pointer: fine)").matches) view?.terminal.focus();
  }, [view]);

  useKeys({ t: observer ? undefined : () => view?.terminal.focus() });

  useEffect(() => view?.setFontSize(fontSize), [view, fontSize]);

  return (
    <div class="flex min-h-0 min-w-0 flex-1 flex-col bg-terminal scheme-dark">
      <div class="relative isolate flex min-h-0 flex-1 py-1.5 pl-2">
        <div
          ref={room}
          class={`min-w-0 flex-1 touch-pan-x touch-pinch-zoom overflow-auto overscroll-contain bg-terminal font-mono text-terminal-ink **:[touch-action:inherit] ${
            offline ? "opacity-50" : ""
          }`}
        />
        <div class="absolute top-2 right-4 z-20 flex max-w-[calc(100%-2rem)] flex-col items-end gap-2 text-ink">
          {finding && view && <FindBar view={view} onClose={() => setFinding(false)} />}
          {offersFit && <Button icon={Maximize2} onClick={() => view?.attachment.fit()}>Fit to this screen</Button>}
          {offline && !observer && <Badge tone="danger" icon={WifiOff}>Link down: keys are not sent</Badge>}
          <Notice>{problem}</Notice>
        </div>
      </div>
      {!observer && session.status !== "exited" && (
        <KeyBar terminal={takesKeys ? view?.terminal : undefined} tucked={isFollowed(session)}>
          <TextSize value={fontSize} onChange={setFontSize} />
        </KeyBar>
      )}
    </div>
  );
}
