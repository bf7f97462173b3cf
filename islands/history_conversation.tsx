// The page that reads one past conversation.

import { ArrowLeft } from "lucide-preact";
import type { VNode } from "preact";
import { Conversation } from "../components/session/conversation/conversation.tsx";
import { Place, UNTITLED } from "../components/history/history_row.tsx";
import { MatchReader, type Sought } from "../components/history/match_reader.tsx";
import { Resume } from "../components/history/resume.tsx";
import { App } from "../components/pages/app.tsx";
import { Frame } from "../components/shell/frame.tsx";
import { IconButton } from "../components/ui/button.tsx";
import type { ConversationPage } from "../protocol/conversation.ts";
import type { PastConversation } from "../protocol/history.ts";
import type { Overview } from "../protocol/live.ts";

export interface PastConversationProps {
  overview: Overview;
  item: PastConversation;
  initial: ConversationPage;
  /** The search that led here, for the way back. */
  q: string;
  /** What a search found in it. `initial` is then the page around that. */
  sought?: Sought;
}

export default function PastConversationPage({ overview, item, initial, q, sought }: PastConversationProps): VNode {
  const title = item.title ?? UNTITLED;
  const back = q ? `/history?${new URLSearchParams({ q })}` : "/history";
  return (
    <App overview={overview}>
      <Frame machine={overview.machine} title={title} page="history" ownHeader>
        <header class="flex min-h-13 items-center gap-1 border-b bg-surface px-1 sm:gap-2 sm:px-2">
          <IconButton icon={ArrowLeft} label="Back to history" href={back} />
          <div class="min-w-0 flex-1">
            <h1 class="truncate text-sm font-semibold">{title}</h1>
            <Place item={item} />
          </div>
          <Resume item={item} />
        </header>
        {sought
          ? <MatchReader initial={initial} {...sought} />
          : <Conversation claudeSessionId={item.claudeSessionId} initial={initial} />}
      </Frame>
    </App>
  );
}
