// The Changes view: a worktree's diff against its merge base, with what it takes to review and land it.

import { Columns2, FileCheck, ListTree, Rows2, Upload } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Changes as ChangesData } from "../../../protocol/changes.ts";
import type { Worktree } from "../../../protocol/worktrees.ts";
import { useLive } from "../../client/live.ts";
import { useResource } from "../../client/use_resource.ts";
import { Button, IconButton } from "../../ui/button.tsx";
import { LineCounts } from "../../ui/line_counts.tsx";
import { Modal } from "../../ui/modal.tsx";
import { Empty, Notice } from "../../ui/notice.tsx";
import { useStored } from "../../ui/use_stored.ts";
import { count } from "../../ui/words.ts";
import { LandingBar } from "../landing_bar.tsx";
import { Warnings } from "../warnings.tsx";
import { CommentForm } from "./comment_form.tsx";
import { CommentTray } from "./comments.tsx";
import { useDrafts } from "./drafts.ts";
import { Exclusions } from "./exclusions.tsx";
import { FileCard } from "./file_card.tsx";
import { FileList, Pager, useFilePage } from "./file_list.tsx";

/** Fills its flex parent, and scrolls itself. */
export function Changes({ worktreeId, initial }: { worktreeId: string; initial?: ChangesData }): VNode {
  const worktree = useLive().worktree(worktreeId);
  if (!worktree) return <Empty icon={FileCheck} title="This worktree is gone" hint="Look for it in the trash." />;
  return <Review key={worktreeId} worktree={worktree} initial={initial} />;
}

function Review({ worktree, initial }: { worktree: Worktree; initial?: ChangesData }): VNode {
  const { id } = worktree;
  const { data, error } = useResource<ChangesData>((api, earlier) => api.review.changes(id, earlier), {
    key: id,
    topic: `changes:${id}`,
    initial,
  });
  const [split, setSplit] = useStored("changes.split", false);
  const [listing, setListing] = useState(false);
  const files = data?.files ?? [];
  const page = useFilePage(files);
  const comments = Map.groupBy(data?.comments ?? [], ({ path }) => path);
  const drafts = useDrafts(id);
  const offPage = [...drafts.all.value].filter(([path]) => !page.files.some((file) => file.path === path));

  function reveal(path: string): void {
    setListing(false);
    // After the list has closed, which hands the focus back to its button.
    requestAnimationFrame(() => {
      const card = document.querySelector(`[data-file="${CSS.escape(path)}"]`);
      card?.querySelector("button")?.focus({ preventScroll: true });
      card?.scrollIntoView();
    });
  }

  return (
    <div class="@container flex min-h-0 min-w-0 flex-1 flex-col">
      <LandingBar worktree={worktree} changes={data}>
        {files.length > 0 && (
          <>
            <Button variant="ghost" icon={ListTree} class="-ml-2 px-2! @4xl:hidden" onClick={() => setListing(true)}>
              {count(files.length, "file")}
            </Button>
            <span class="hidden text-sm font-medium @4xl:block">{count(files.length, "file")}</span>
            <LineCounts {...worktree} />
            <IconButton
              icon={split ? Rows2 : Columns2}
              label={split ? "Show unified" : "Show side by side"}
              onClick={() => setSplit(!split)}
            />
          </>
        )}
      </LandingBar>
      <div class="flex min-h-0 flex-1">
        {(files.length > 0 || page.filter) && (
          <nav aria-label="Changed files" class="relative hidden w-64 shrink-0 overflow-y-auto border-r p-2 @4xl:block">
            <FileList page={page} onPick={reveal} />
          </nav>
        )}
        <div key={page.index} data-diffs class="relative min-w-0 flex-1 overflow-y-auto">
          <div class="flex min-h-full flex-col gap-3 p-2 @2xl:p-3">
            <Notice>{error ?? worktree.problem}</Notice>
            <Warnings worktree={worktree} />
            <Exclusions excluded={data?.excluded ?? []} />
            {offPage.map(([path, draft]) => (
              <div key={path} class="overflow-clip rounded-lg border">
                <CommentForm drafts={drafts} draft={draft} detached />
              </div>
            ))}
            {files.length > 0 && (
              <p class="px-1 text-xs text-muted">
                <span class="pointer-coarse:hidden">Click a line's number</span>
                <span class="not-pointer-coarse:hidden">Tap a line</span> to leave Claude a comment.
              </p>
            )}
            {page.files.map((file) => (
              <FileCard key={file.path} drafts={drafts} file={file} comments={comments.get(file.path)} split={split} />
            ))}
            <Pager page={page} />
            {data && files.length === 0 && <Unchanged worktree={worktree} changes={data} />}
          </div>
        </div>
      </div>
      <CommentTray worktreeId={id} comments={data?.comments ?? []} />
      {listing && (
        <Modal title="Changed files" onClose={() => setListing(false)}>
          <FileList page={page} onPick={reveal} />
        </Modal>
      )}
    </div>
  );
}

function Unchanged(
  { worktree: { landed, base, ahead }, changes }: { worktree: Worktree; changes: ChangesData },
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
