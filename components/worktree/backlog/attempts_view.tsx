// The attempts at one prompt side by side, each with its reply, its check and its diff.

import { Check, Columns3 } from "lucide-preact";
import type { VNode } from "preact";
import { branchName } from "../../../protocol/standing.ts";
import type { Worktree } from "../../../protocol/worktrees.ts";
import { LastMessage } from "../../attention/finished/last_message.tsx";
import { useLive } from "../../client/live.ts";
import { StandingMark } from "../../session/standing_mark.tsx";
import { navigate } from "../../shell/navigate.ts";
import { Badge } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { PageBody } from "../../ui/layout.tsx";
import { LineCounts } from "../../ui/line_counts.tsx";
import { Empty, Notice } from "../../ui/notice.tsx";
import { Path } from "../../ui/path.tsx";
import { type Action, useAction } from "../../ui/use_action.ts";
import { InlineDiff, useBriefChanges } from "../changes/inline_diff.tsx";
import { CheckPanel } from "../checks/check_panel.tsx";
import { WaitingBadge } from "./waiting_badge.tsx";

export function AttemptsView({ group }: { group: string }): VNode {
  const live = useLive();
  const attempts = live.worktrees.value.filter(({ attempt }) => attempt?.group === group)
    .sort((a, b) => branchName(a).localeCompare(branchName(b)));
  const keep = useAction(async (id: string) => {
    const { kept } = await live.api.backlog.keep(id);
    if (kept.length > 0) throw new Error(kept.map(({ reason }) => reason).join("\n"));
    navigate(`/worktrees/${id}`);
  });
  if (attempts.length === 0) {
    return (
      <Empty icon={Columns3} title="These attempts are gone" hint="Look for them in the trash, in Settings.">
        <h1 class="sr-only">Attempts</h1>
      </Empty>
    );
  }
  return (
    <PageBody title="Attempts" wide>
      <p class="-mt-5 text-sm text-muted">Keeping one moves the others to the trash, and ends their sessions.</p>
      <Notice>{keep.error}</Notice>
      <div class="grid grid-cols-[repeat(auto-fit,minmax(min(20rem,100%),1fr))] items-start gap-3">
        {attempts.map((it) => <Attempt key={it.id} worktree={it} keep={keep} />)}
      </div>
    </PageBody>
  );
}

function Attempt({ worktree, keep }: { worktree: Worktree; keep: Action<[string]> }): VNode {
  const live = useLive();
  const { id, repoId, attempt, added, removed } = worktree;
  const session = live.sessions.value.findLast((it) => it.worktreeId === id && it.claudeSessionId);
  const changes = useBriefChanges(id, {}, { files: 30, changedLines: 300 });
  return (
    <article
      aria-label={branchName(worktree)}
      class="flex min-w-0 flex-col gap-2.5 rounded-lg border bg-surface p-3 text-sm"
    >
      <div class="flex items-center gap-2">
        <h2 class="flex min-w-0 flex-1 font-medium">
          <Path path={branchName(worktree)} />
        </h2>
        <Button href={`/worktrees/${id}`}>Review</Button>
        <Button variant="primary" icon={Check} disabled={keep.busy} onClick={() => keep.run(id)}>Keep</Button>
      </div>
      <div class="flex flex-wrap items-center gap-x-2.5 gap-y-1 text-xs">
        <Badge>{attempt?.model ?? "Default model"}</Badge>
        <WaitingBadge worktree={worktree} />
        {session && (
          <a href={`/sessions/${session.id}`} class="flex hover:underline">
            <StandingMark session={session} />
          </a>
        )}
        <LineCounts added={added} removed={removed} />
      </div>
      {session?.outcome && <LastMessage key={session.outcome.at} session={session} />}
      {live.repo(repoId)?.hasCheck && !worktree.waiting && <CheckPanel worktree={worktree} />}
      <InlineDiff changes={changes} />
    </article>
  );
}
