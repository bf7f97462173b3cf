// One conversation in the history.

import { GitBranch, Radio } from "lucide-preact";
import type { VNode } from "preact";
import { agentName, DEFAULT_AGENT } from "../../protocol/agents.ts";
import { queryOf } from "../../protocol/changes.ts";
import type { HistoryItem, PastConversation } from "../../protocol/history.ts";
import { folderName } from "../../protocol/standing.ts";
import { useLive } from "../client/live.ts";
import { Age } from "../ui/age.tsx";
import { Badge } from "../ui/badge.tsx";
import { Row } from "../ui/layout.tsx";
import { Path } from "../ui/path.tsx";
import { Resume, useLiveSession } from "./resume.tsx";
import { Snippet } from "./snippet.tsx";

export const UNTITLED = "Untitled conversation";

interface Props {
  item: PastConversation;
}

/** `query` is the search that found it. */
export function HistoryRow({ item, query }: { item: HistoryItem; query: string }): VNode {
  const { claudeSessionId, agent = DEFAULT_AGENT, title, lastPrompt, updatedAt, match } = item;
  const search = queryOf({ at: match?.entryId, q: query || undefined });
  const session = useLiveSession(claudeSessionId);
  return (
    <Row>
      <a href={`/history/${claudeSessionId}${search}`} class="group flex min-w-0 flex-1 flex-col gap-0.5">
        <span class="flex items-center gap-2">
          <span class="truncate text-sm font-medium group-hover:underline">{title ?? UNTITLED}</span>
          {agent !== DEFAULT_AGENT && <Badge>{agentName(agent)}</Badge>}
          {session && <Badge tone="accent" icon={Radio}>Live</Badge>}
        </span>
        {match
          ? <Snippet text={match.snippet} query={query} />
          : lastPrompt !== title && <span class="truncate text-sm text-muted">{lastPrompt}</span>}
        <span class="flex gap-3">
          <Age at={updatedAt} />
          <Place item={item} />
        </span>
      </a>
      <Resume item={item} inList />
    </Row>
  );
}

/** Where it ran. */
export function Place({ item: { cwd, gitBranch } }: Props): VNode {
  const path = useLive().shortPath(cwd);
  // Claude Code says HEAD outside a repository, and a worktree's folder is usually named after its branch.
  const addsBranch = gitBranch && gitBranch !== "HEAD" && folderName(cwd) !== gitBranch.replaceAll("/", "-");
  return (
    <span class="flex min-w-0 gap-3 text-xs text-muted">
      <Path path={path} />
      {addsBranch && (
        <span class="flex min-w-12 items-center gap-1">
          <GitBranch size={12} />
          <span class="truncate">{gitBranch}</span>
        </span>
      )}
    </span>
  );
}
