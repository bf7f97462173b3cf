// The way to the rest of entries that a page holds only the start of.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Entry } from "../../../protocol/conversation.ts";
import { Button } from "../../ui/button.tsx";
import { Notice } from "../../ui/notice.tsx";
import { useAction } from "../../ui/use_action.ts";
import type { Feed } from "./feed.ts";

export function Clipped({ feed, entries }: { feed: Feed; entries: Entry[] }): VNode | null {
  const clipped = entries.filter((entry) => entry.clipped);
  const [isExpanded, setExpanded] = useState(false);
  const expand = useAction(async () => {
    await Promise.all(clipped.map((entry) => feed.expand(entry)));
    setExpanded(true);
  });
  if (clipped.length === 0) return null;
  if (isExpanded) return <p class="mt-1 text-xs text-muted">The rest is too long to show. It is in the transcript.</p>;
  return (
    <div class="mt-1 flex flex-col items-start gap-2">
      <Button busy={expand.busy} onClick={expand.run}>Show the rest</Button>
      <Notice>{expand.error}</Notice>
    </div>
  );
}
