// One open dialog, whole, with the means to answer it.

import { Bot, ChevronDown } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { agentName, DEFAULT_AGENT } from "../../../protocol/agents.ts";
import type { Answer, Dialog } from "../../../protocol/dialogs.ts";
import { makeVisible } from "../../../protocol/visible.ts";
import { useApi, useLive } from "../../client/live.ts";
import { addToDraft } from "../../session/composer/drafts.ts";
import { useRescuedText } from "../../session/composer/use_rescued_text.ts";
import { CodeBlock } from "../../ui/text/code.tsx";
import { Markdown } from "../../ui/text/markdown.tsx";
import { UnifiedDiff } from "../../ui/text/unified_diff.tsx";
import { useModule } from "../../ui/text/use_module.ts";
import { Badge } from "../../ui/badge.tsx";
import { Button, IconButton } from "../../ui/button.tsx";
import { Code } from "../../ui/layout.tsx";
import { Notice } from "../../ui/notice.tsx";
import { useAction } from "../../ui/use_action.ts";
import { useSettled, useSteady } from "../../ui/use_steady.ts";
import { Decision } from "./decision.tsx";
import { Options } from "./options.tsx";
import { Questions } from "./questions.tsx";
import type { Reply } from "./reply.tsx";

const loadTogether = () => import("./together.tsx");

interface DialogCardProps {
  sessionId: string;
  dialog: Dialog;
  /** The keyboard answers this card. */
  hasKeys?: boolean;
  /** It is one line and its buttons until the user unfolds it. */
  startsFolded?: boolean;
  /** Says whose dialog it is. */
  children?: ComponentChildren;
}

/** Key it by the dialog's id, so that nothing typed or chosen carries over to the next one. */
export function DialogCard({ sessionId, dialog, hasKeys = false, startsFolded, children }: DialogCardProps): VNode {
  const api = useApi();
  const card = useRef<HTMLElement>(null);
  const steady = useSteady(card);
  // After a restart, the same dialog offers the screen's options in place of the hook's.
  // Its reason can come a moment after the dialog, since only the screen has it.
  const sameOptions = useSettled([dialog.reason, ...dialog.options.map(({ id }) => id)].join());
  const [isUnfolded, setUnfolded] = useState(false);
  const isFolded = startsFolded && !isUnfolded;
  const typed = useRef("");
  const answer = useAction(async (choice: Omit<Answer, "dialogId">) => {
    const text = typed.current;
    typed.current = "";
    await api.sessions.answer(sessionId, { ...choice, dialogId: dialog.id }).catch((error: unknown) => {
      if (card.current) typed.current = text;
      else if (text) addToDraft(sessionId, text);
      throw error;
    });
  });
  const live = useLive();
  useRescuedText(
    sessionId,
    () => live.session(sessionId)?.dialog?.id === dialog.id ? undefined : "That request was answered elsewhere.",
    () => typed.current,
  );
  const session = live.session(sessionId);
  const asking = live.sessions.value.filter((it) => it.dialog?.kind === "permission");
  const together = useModule(loadTogether, asking.length > 1);
  const cwd = `${session?.cwd}/`;
  const { description = "" } = dialog;
  const about = dialog.format === "diff" && description.startsWith(cwd) ? description.slice(cwd.length) : description;
  const ready = !live.offline.value && steady && sameOptions && !answer.busy;
  const reply: Reply = {
    ready,
    hasKeys,
    agent: agentName(session?.command ?? DEFAULT_AGENT),
    send: (choice) => void (ready && answer.run(choice)),
    noteTyped: (text) => void (typed.current = text),
  };

  return (
    <article ref={card} aria-label={dialog.title} class="rounded-lg border border-attention-line bg-surface">
      {children}
      <div class="flex flex-col gap-2 px-3 pt-2.5">
        <div class={`flex items-center gap-x-2 ${isFolded ? "" : "flex-wrap"}`}>
          <h3 class="text-sm font-semibold wrap-anywhere">{makeVisible(dialog.title)}</h3>
          {dialog.subagent && <Badge icon={Bot}>Subagent: {dialog.subagent}</Badge>}
          {isFolded
            ? (
              <>
                <p class="flex-1 truncate font-mono text-xs text-muted">
                  {makeVisible(dialog.format === "diff" ? about : dialog.detail)}
                </p>
                <IconButton icon={ChevronDown} label="Show all of it" class="-my-2" onClick={() => setUnfolded(true)} />
              </>
            )
            : about && <p class="min-w-0 text-sm text-muted wrap-anywhere">{makeVisible(about)}</p>}
        </div>
        <Notice tone="attention">{!isFolded && dialog.reason && <p>{makeVisible(dialog.reason)}</p>}</Notice>
        {!isFolded && !dialog.questions && dialog.detail && <Detail dialog={dialog} />}
        <Notice tone="attention">
          {dialog.truncated && "Only part of this can be shown. Check the terminal before you allow it."}
        </Notice>
        <Notice>{answer.error}</Notice>
      </div>
      {dialog.questions || dialog.options.length > 0
        ? <Replies dialog={dialog} reply={reply} />
        : <Unanswerable shellId={session?.shellId} />}
      {together && session?.dialog?.id === dialog.id && <together.Together session={session} reply={reply} />}
    </article>
  );
}

function Detail({ dialog: { detail, format, kind } }: { dialog: Dialog }): VNode {
  const text = makeVisible(detail);
  // The card names the file, and an edit knows no line numbers, so the diff's three lines of header say nothing.
  if (format === "diff") return <UnifiedDiff text={text.replace(/^--- .*\n\+\+\+ .*\n@@ .*\n/, "")} />;
  if (format === "markdown") {
    return (
      <div class="text-sm">
        <Markdown text={text} />
      </div>
    );
  }
  if (kind === "choice") return <p class="text-sm whitespace-pre-wrap text-muted wrap-anywhere">{text}</p>;
  return <CodeBlock text={text} wrap={format !== "screen"} />;
}

function Replies({ dialog, reply }: { dialog: Dialog; reply: Reply }): VNode {
  if (dialog.questions) {
    return <Questions title={dialog.title} questions={dialog.questions} options={dialog.options} reply={reply} />;
  }

  if (dialog.kind === "permission" || dialog.kind === "plan") return <Decision dialog={dialog} reply={reply} />;
  return <Options dialog={dialog} reply={reply} />;
}

function Unanswerable({ shellId }: { shellId?: string }): VNode {
  return (
    <div class="flex flex-wrap items-center gap-2 p-3 text-sm text-muted">
      <p class="flex-1 basis-64">
        This session waits in another terminal. Answer it there. With{" "}
        <Code>arboretum hooks install</Code>, most dialogs of new sessions can be answered here.
      </p>
      {shellId && <Button href={`/sessions/${shellId}`} class="max-sm:w-full">Open its shell</Button>}
    </div>
  );
}
