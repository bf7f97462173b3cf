// One session: its conversation, terminal and changes, above its dialog and composer. A wide window has room
// for the changes beside the other two.

import { PanelRightClose, PanelRightOpen } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { isFollowed } from "../../protocol/agents.ts";
import type { ReviewView } from "../../protocol/changes.ts";
import type { ConversationPage } from "../../protocol/conversation.ts";
import type { SessionSummary } from "../../protocol/sessions.ts";
import { WorktreeLinks } from "../worktree/files/worktree_links.tsx";
import { Conversation } from "./conversation/conversation.tsx";
import { useAttention } from "../client/use_attention.ts";
import { Terminal } from "./terminal/terminal.tsx";
import { IconButton } from "../ui/button.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { useModule } from "../ui/text/use_module.ts";
import { useKeys } from "../ui/use_keys.ts";
import { useMedia } from "../ui/use_media.ts";
import { useStored } from "../ui/use_stored.ts";
import { Dock } from "./dock.tsx";
import { SessionHeader } from "./header.tsx";

const loadChanges = (): Promise<typeof import("../worktree/changes/changes.tsx")> =>
  import("../worktree/changes/changes.tsx");

const LABELS = { conversation: "Conversation", terminal: "Terminal", changes: "Changes" };
export type Tab = keyof typeof LABELS;

interface SessionViewProps {
  session: SessionSummary;
  /** Where the session has no such tab, its first is shown. */
  tab: Tab;
  onTab(tab: Tab): void;
  conversation?: ConversationPage;
  /** The user came by a key that they may well press again. */
  isPassing: boolean;
}

export function SessionView({ session, tab: wanted, onTab, conversation, isPassing }: SessionViewProps): VNode {
  const { id, managed, worktreeId, status, activity } = session;
  const [view, setView] = useState<ReviewView>({});
  const [wantsSplit, setWantsSplit] = useStored("session.split", true);
  const isWide = useMedia("(width >= 80rem)");
  const Changes = useModule(loadChanges, worktreeId !== null && (wanted === "changes" || (wantsSplit && isWide)))
    ?.Changes;
  // In the terminal, the digit that was meant to pick a tab would answer the dialog.
  const eager = !session.dialog && !isPassing;
  const panels: Record<Tab, ComponentChildren> = {
    conversation: isFollowed(session) && (
      <Conversation
        claudeSessionId={session.claudeSessionId}
        initial={conversation}
        isStarting={status !== "exited" && activity !== "idle"}
      />
    ),
    // A session that was cut short has left no last screen.
    terminal: managed && !(session.cutShort && isFollowed(session)) && <Terminal session={session} eager={eager} />,
    changes: worktreeId && (Changes ? <Changes worktreeId={worktreeId} view={view} onView={setView} /> : <div />),
  };
  const tabs = (Object.keys(LABELS) as Tab[]).filter((tab) => panels[tab]);
  const tab = tabs.includes(wanted) ? wanted : tabs[0] ?? wanted;
  const canSplit = worktreeId !== null && tab !== "changes";
  const isSplit = canSplit && wantsSplit;
  useAttention({ sessionIds: [id], queue: false });
  useKeys({ 1: () => onTab("conversation"), 2: () => onTab("terminal"), 3: () => onTab("changes") });

  function openFile(place: ReviewView): void {
    setView({ ...view, ...place });
    if (!(isSplit && isWide)) onTab("changes");
  }

  return (
    <WorktreeLinks worktreeId={worktreeId} from={session.cwd} onOpen={openFile}>
      <div class="items-center border-b bg-surface lg:flex lg:pr-2 lg:**:[[role=tab]]:min-h-12">
        <SessionHeader session={session} />
        {tabs.length > 1 && (
          <Tabs label="Views" tabs={tabs.map((id) => ({ id, label: LABELS[id] }))} current={tab} onSelect={onTab} />
        )}
        {worktreeId && (
          <IconButton
            icon={wantsSplit ? PanelRightClose : PanelRightOpen}
            label={wantsSplit ? "Hide the side panel" : "Show the side panel"}
            class="ml-1 max-xl:hidden"
            disabled={!canSplit}
            onClick={() => setWantsSplit(!wantsSplit)}
          />
        )}
      </div>
      <div class="flex min-h-0 flex-1">
        <div class="flex min-w-0 flex-1 flex-col">
          <div
            role={tabs.length > 1 ? "tabpanel" : "region"}
            aria-label={LABELS[tab]}
            class="flex min-h-0 flex-1 flex-col has-[.xterm]:min-h-40"
          >
            {panels[tab]}
          </div>
          <Dock session={session} hasKeys isBelowTerminal={tab === "terminal"} />
        </div>
        {/* The server keeps its room, so that the terminal starts at its final size. */}
        {isSplit && (
          <aside aria-label="Changes" class="flex w-[44%] flex-col border-l max-xl:hidden">
            {isWide && panels.changes}
          </aside>
        )}
      </div>
    </WorktreeLinks>
  );
}
