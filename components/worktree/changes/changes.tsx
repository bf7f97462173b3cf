// The Changes view: a worktree's diff or one of its files, with what it takes to review and land the work.

import { FileCheck } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { type Changes as ChangesData, queryOf, type ReviewView, type Scope } from "../../../protocol/changes.ts";
import { isWhollyLanded } from "../../../protocol/to_review.ts";
import type { Worktree } from "../../../protocol/worktrees.ts";
import { useLive } from "../../client/live.ts";
import { useResource } from "../../client/use_resource.ts";
import { Empty, Notice } from "../../ui/notice.tsx";
import { useModule } from "../../ui/text/use_module.ts";
import { useStored } from "../../ui/use_stored.ts";
import { CompareButton } from "../backlog/compare_button.tsx";
import { CheckPanel } from "../checks/check_panel.tsx";
import { LandingPanel } from "../landing/landing_panel.tsx";
import { LandingBar } from "../landing_bar.tsx";
import { PullRequestPanel } from "../pull_request/panel.tsx";
import { TurnCaveats } from "../turns/caveats.tsx";
import { Warnings } from "../warnings.tsx";
import { AgentReviewPanel } from "./agent_review.tsx";
import { CommentTray } from "./comments.tsx";
import { Diffs } from "./diffs.tsx";
import { useDrafts } from "./drafts.ts";
import { Exclusions } from "./exclusions.tsx";
import { useFilePage } from "./file_list.tsx";
import { ReviewEnd } from "./review_end.tsx";
import { completesReview } from "./settings.ts";
import { Toolbar } from "./toolbar.tsx";

const loadBrowser = (): Promise<typeof import("../files/file_browser.tsx")> => import("../files/file_browser.tsx");

interface Props {
  /** For the scope in `view`. */
  initial?: ChangesData;
  view: ReviewView;
  onView(view: ReviewView): void;
}

/** Fills its flex parent, and scrolls itself. */
export function Changes({ worktreeId, ...props }: Props & { worktreeId: string }): VNode {
  const worktree = useLive().worktree(worktreeId);
  if (!worktree) return <Empty icon={FileCheck} title="This worktree is gone" hint="Look for it in the trash." />;
  return <Review key={worktreeId} worktree={worktree} {...props} />;
}

function Review({ worktree, initial, view, onView }: Props & { worktree: Worktree }): VNode {
  const { id } = worktree;
  const scope: Scope = { turn: view.turn, scope: view.scope };
  const key = queryOf(scope);
  const { data, error } = useResource<{ key: string; changes: ChangesData }>(
    async (api, earlier) => ({ key, changes: await api.review.changes(id, earlier?.changes, scope) }),
    { key, topic: `changes:${id}`, initial: initial && { key, changes: initial } },
  );
  const turns = useResource((api) => api.turns.list(id), { topic: `turns:${id}` }).data?.items ?? [];
  const [split, setSplit] = useStored("changes.split", false);
  const [ignoreWhitespace, setIgnoreWhitespace] = useStored("changes.ignoreWhitespace", false);
  const [isListing, setListing] = useState(false);
  const FileBrowser = useModule(loadBrowser, view.file !== undefined)?.FileBrowser;
  const drafts = useDrafts(id);
  const showsCheck = useLive().repo(worktree.repoId)?.hasCheck && !isWhollyLanded(worktree);

  const changes = data?.changes;
  // While another scope's files are on their way, the rest of the last answer still holds.
  const inScope = data?.key === key ? changes : undefined;
  const page = useFilePage(inScope?.files ?? []);
  const comments = [...changes?.sentComments ?? [], ...changes?.comments ?? []];
  const turn = turns.find((it) => it.id === scope.turn);
  const settings = { scope, split, ignoreWhitespace };
  const open = (place: ReviewView): void => onView({ ...scope, ...place });

  return (
    <div class="@container flex min-h-0 min-w-0 flex-1 flex-col">
      {worktree.pullRequest && <PullRequestPanel worktree={worktree} pullRequest={worktree.pullRequest} />}
      <LandingBar worktree={worktree} changes={changes}>
        <Toolbar
          {...{ settings, turns }}
          files={page.all}
          onScope={onView}
          onSplit={setSplit}
          onIgnoreWhitespace={setIgnoreWhitespace}
          onList={() => view.file === undefined ? setListing(true) : open({})}
          onBrowse={() => open({ file: "" })}
        />
      </LandingBar>
      {view.file !== undefined && FileBrowser
        ? (
          <FileBrowser
            key={queryOf(view)}
            {...{ worktree, comments, drafts }}
            path={view.file}
            line={view.line}
            onOpen={open}
          />
        )
        : view.file !== undefined
        ? <div class="flex-1 bg-surface" />
        : (
          <Diffs
            key={key}
            {...{ page, drafts, settings, isListing }}
            comments={inScope ? comments : []}
            onListed={() => setListing(false)}
            onOpen={open}
            above={
              <>
                <Notice>{error ?? worktree.problem}</Notice>
                {turn && <TurnCaveats turn={turn} />}
                <LandingPanel worktree={worktree} version={changes?.version} />
                <CompareButton worktree={worktree} />
                <Warnings worktree={worktree} changes={changes} />
                {showsCheck && <CheckPanel worktree={worktree} />}
                {changes?.agentReview && <AgentReviewPanel worktreeId={id} review={changes.agentReview} />}
                <Exclusions excluded={changes?.excluded ?? []} />
                {ignoreWhitespace && <p class="px-1 text-xs text-muted">Whitespace changes are hidden.</p>}
              </>
            }
            below={inScope && <ReviewEnd {...{ worktree, scope }} changes={inScope} onScope={onView} />}
          />
        )}
      <CommentTray
        worktreeId={id}
        comments={changes?.comments ?? []}
        seenVersion={view.file === undefined && completesReview(scope) ? inScope?.version : undefined}
      />
    </div>
  );
}
