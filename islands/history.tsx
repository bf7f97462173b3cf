// The page of past conversations.

import type { VNode } from "preact";
import { HistorySearch } from "../components/history/history_search.tsx";
import { App } from "../components/pages/app.tsx";
import { Frame } from "../components/shell/frame.tsx";
import { PageBody } from "../components/ui/layout.tsx";
import type { HistoryList } from "../protocol/history.ts";
import type { Overview } from "../protocol/live.ts";

export interface HistoryPageProps {
  overview: Overview;
  q: string;
  initial: HistoryList;
}

export default function HistoryPage({ overview, ...props }: HistoryPageProps): VNode {
  return (
    <App overview={overview}>
      <Frame title="History" page="history">
        <PageBody title="History">
          <HistorySearch {...props} />
        </PageBody>
      </Frame>
    </App>
  );
}
