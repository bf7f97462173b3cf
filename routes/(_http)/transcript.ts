// Which transcript a request under /history/:id means.

import type { RouteContext } from "../../host/define.ts";
import type { TranscriptRef } from "../../protocol/conversation.ts";

export function readTranscriptRef({ params, url }: RouteContext): TranscriptRef {
  return { claudeSessionId: params.id, subagent: url.searchParams.get("subagent") || undefined };
}
