// What comes after the last file: why there are none, or the way to say that they have been read.

import { CheckCheck, FileCheck, Upload } from "lucide-preact";
import type { VNode } from "preact";
import { useAgentName } from "../../client/use_agents.ts";
import type { Changes, Scope } from "../../../protocol/changes.ts";
import type { Worktree } from "../../../protocol/worktrees.ts";
import { useApi } from "../../client/live.ts";
import { Age } from "../../ui/age.tsx";
import { Button } from "../../ui/button.tsx";
import { Empty } from "../../ui/notice.tsx";
import { toastError } from "../../ui/toast.tsx";
import { useAction } from "../../ui/use_action.ts";
import { count } from "../../ui/words.ts";
import { AskForReview } from "./agent_review.tsx";
import { completesReview, isAllWork } from "./settings.ts";

interface Props {
  worktree: Worktree;
  changes: Changes;
  scope: Scope;
  onScope(scope: Scope): void;
}

export function ReviewEnd({ worktree, changes, scope, onScope }: Props): VNode {
  const api = useApi();
  const agent = useAgentName(worktree.id);
  const mark = useAction(() => api.review.markReviewed(worktree.id, changes.version).catch(toastError));
  const { files, reviewed, reviewedAt } = changes;
  if (files.length === 0 && isAllWork(scope)) return <Unchanged worktree={worktree} changes={changes} />;
  if (files.length === 0) {
    const title = scope.turn
      ? "This turn changed no files"
      : scope.scope === "uncommitted"
      ? "Everything is committed"
      : "Nothing new since your review";
    return (
      <Empty icon={FileCheck} title={title} hint="The rest of the work is under All work.">
        <Button onClick={() => onScope({})}>Show all work</Button>
      </Empty>
    );
  }
  return (
    <div class="flex flex-col items-center gap-2 py-3 text-xs text-muted">
      <div class="flex flex-wrap justify-center gap-2 empty:hidden">
        {completesReview(scope) && !reviewed && (
          <Button icon={CheckCheck} busy={mark.busy} onClick={mark.run}>Mark as reviewed</Button>
        )}
        {changes.agentReview?.state !== "running" && <AskForReview worktree={worktree} />}
      </div>
      {reviewedAt && (
        <p>
          {reviewed ? "You reviewed all of this" : "You last reviewed"} <Age at={reviewedAt} />.
        </p>
      )}
      <p>
        <span class="pointer-coarse:hidden">Click a line's number</span>
        <span class="not-pointer-coarse:hidden">Tap a line</span> to leave {agent} a comment.
      </p>
    </div>
  );
}

function Unchanged(
  { worktree: { landed, base, ahead }, changes }: { worktree: Worktree; changes: Changes },
): VNode {
  // A checkout of the base itself lands nowhere, and is measured against its upstream.
  if (ahead > 0 && !changes.target && !landed) {
    const subjects = <span class="whitespace-pre-line">{changes.commits.join("\n")}</span>;
    return <Empty icon={Upload} title={`${count(ahead, "commit")} not pushed`} hint={subjects} />;
  }
  if (changes.excluded.length > 0) {
    const title = landed ? "The commits have landed" : "No changes that git would commit";
    return <Empty icon={FileCheck} title={title} hint="The work listed above exists only in this worktree." />;
  }
  return landed
    ? (
      <Empty
        icon={FileCheck}
        title="Everything has landed"
        hint={`This work is in ${base}. You can remove the worktree.`}
      />
    )
    : <Empty icon={FileCheck} title="No changes yet" hint="Edits show up here as they are made, committed or not." />;
}
