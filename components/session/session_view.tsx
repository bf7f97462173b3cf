// One session: its conversation, terminal and changes, above its dialog and composer.

import type { ComponentChildren, VNode } from "preact";
import type { ConversationPage } from "../../protocol/conversation.ts";
import type { SessionSummary } from "../../protocol/sessions.ts";
import { Changes } from "../worktree/changes/changes.tsx";
import { Conversation } from "./conversation/conversation.tsx";
import { useAttention } from "../client/use_attention.ts";
import { Terminal } from "./terminal/terminal.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { useKeys } from "../ui/use_keys.ts";
import { Dock } from "./dock.tsx";
import { SessionHeader } from "./header.tsx";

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
  const { id, command, managed, worktreeId, status, activity } = session;
  // In the terminal, the digit that was meant to pick a tab would answer the dialog.
  const eager = !session.dialog && !isPassing;
  const panels: Record<Tab, ComponentChildren> = {
    conversation: command === "claude" && (
      <Conversation
        claudeSessionId={session.claudeSessionId}
        initial={conversation}
        isStarting={status !== "exited" && activity !== "idle"}
      />
    ),
    // A session that was cut short has left no last screen.
    terminal: managed && !(session.cutShort && command === "claude") && <Terminal session={session} eager={eager} />,
    changes: worktreeId && <Changes worktreeId={worktreeId} />,
  };
  const tabs = (Object.keys(LABELS) as Tab[]).filter((tab) => panels[tab]);
  const tab = tabs.includes(wanted) ? wanted : tabs[0] ?? wanted;
  useAttention({ sessionIds: [id], queue: false });
  useKeys({ 1: () => onTab("conversation"), 2: () => onTab("terminal"), 3: () => onTab("changes") });

  return (
    <>
      <div class="border-b bg-surface lg:flex lg:pr-2 lg:**:[[role=tab]]:min-h-12">
        <SessionHeader session={session} />
        {tabs.length > 1 && (
          <Tabs label="Views" tabs={tabs.map((id) => ({ id, label: LABELS[id] }))} current={tab} onSelect={onTab} />
        )}
      </div>
      <div
        role={tabs.length > 1 ? "tabpanel" : "region"}
        aria-label={LABELS[tab]}
        class="flex min-h-0 flex-1 flex-col has-[.xterm]:min-h-40"
      >
        {panels[tab]}
      </div>
      <Dock session={session} />
    </>
  );
}
