// The changed files of one scope, beside their list.

import type { ComponentChildren, VNode } from "preact";
import type { LineComment, ReviewView } from "../../../protocol/changes.ts";
import { Modal } from "../../ui/modal.tsx";
import { CommentForm } from "./comment_form.tsx";
import { Comment } from "./comments.tsx";
import type { Drafts } from "./drafts.ts";
import { FileCard } from "./file_card.tsx";
import { FileList, type FilePage, Pager } from "./file_list.tsx";
import type { DiffSettings } from "./settings.ts";

interface Props {
  page: FilePage;
  comments: LineComment[];
  drafts: Drafts;
  settings: DiffSettings;
  /** The list is open over the page, for want of room beside it. */
  isListing: boolean;
  onListed(): void;
  onOpen(view: ReviewView): void;
  above: ComponentChildren;
  below: ComponentChildren;
}

export function Diffs({ page, comments, drafts, settings, isListing, onListed, onOpen, above, below }: Props): VNode {
  const byPath = Map.groupBy(comments, ({ path }) => path);
  const changed = new Set(comments.length > 0 ? page.all.map(({ path }) => path) : []);
  const elsewhere = comments.filter(({ path }) => !changed.has(path));
  const offPage = [...drafts.all.value].filter(([path]) => !page.files.some((file) => file.path === path));

  function reveal(path: string): void {
    onListed();
    // After the list has closed, which hands the focus back to its button.
    requestAnimationFrame(() => {
      const card = document.querySelector(`[data-file="${CSS.escape(path)}"]`);
      card?.querySelector("button")?.focus({ preventScroll: true });
      card?.scrollIntoView();
    });
  }

  return (
    <div class="flex min-h-0 flex-1">
      {(page.all.length > 0 || page.filter) && (
        <nav aria-label="Changed files" class="relative hidden w-64 shrink-0 overflow-y-auto border-r p-2 @4xl:block">
          <FileList page={page} onPick={reveal} />
        </nav>
      )}
      <div key={page.index} data-diffs class="relative min-w-0 flex-1 overflow-y-auto">
        <div class="flex min-h-full flex-col gap-3 p-2 @2xl:p-3">
          {above}
          {offPage.map(([path, draft]) => (
            <div key={path} class="overflow-clip rounded-lg border">
              <CommentForm drafts={drafts} draft={draft} detached />
            </div>
          ))}
          {page.files.map((file) => (
            <FileCard key={file.path} {...{ file, drafts, settings, onOpen }} comments={byPath.get(file.path)} />
          ))}
          <Pager page={page} />
          {elsewhere.length > 0 && (
            <section aria-label="Comments on other files" class="rounded-lg border bg-surface">
              <h2 class="px-3 pt-2 text-xs font-medium text-muted">Comments on files that are not in this diff</h2>
              {elsewhere.map((it) => <Comment key={it.id} worktreeId={drafts.worktreeId} comment={it} detached />)}
            </section>
          )}
          {below}
        </div>
      </div>
      {isListing && (
        <Modal title="Changed files" onClose={onListed}>
          <FileList page={page} onPick={reveal} />
        </Modal>
      )}
    </div>
  );
}
