// A changed file's lines. They are fetched when it comes near the screen, and again whenever it changes.

import type { ComponentChildren, VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { ChangedFile, DiffPage, LineComment } from "../../../protocol/changes.ts";
import type { DaemonApi } from "../../client/api.ts";
import { useApi } from "../../client/live.ts";
import { useResource } from "../../client/use_resource.ts";
import { Button } from "../../ui/button.tsx";
import { CommentForm } from "./comment_form.tsx";
import { DiffTable } from "./diff_table.tsx";
import type { Drafts } from "./drafts.ts";

const LINE_PX = 20;
const MAX_RESERVED_LINES = 500;

interface Props {
  file: ChangedFile;
  comments: LineComment[];
  drafts: Drafts;
  split: boolean;
  /** The version of the file that is on the screen. */
  onShown(version: string): void;
}

export function FileLines({ file, comments, drafts, split, onShown }: Props): VNode {
  const api = useApi();
  const { worktreeId } = drafts;
  const box = useRef<HTMLDivElement>(null);
  const [near, setNear] = useState(false);
  const [wantedLines, setWantedLines] = useState(1);
  const { data: diff, error, reload } = useResource<DiffPage | undefined>(async (api, earlier) => {
    const current = earlier?.version === file.version ? earlier : undefined;
    return near ? await loadLines(api, { worktreeId, path: file.path, wantedLines }, current) : undefined;
  });
  useEffect(() => void (near && reload()), [near, file.version, wantedLines]);

  useEffect(() => {
    const options = { root: box.current?.closest("[data-diffs]"), rootMargin: "800px" };
    const observer = new IntersectionObserver((seen) => seen.some((it) => it.isIntersecting) && setNear(true), options);
    if (box.current) observer.observe(box.current);
    return () => observer.disconnect();
  }, []);

  const draft = drafts.all.value.get(file.path);
  useEffect(() => {
    if (!diff) return;
    onShown(diff.version);
    const anchor = draft?.anchor.value;
    if (!draft || !anchor || anchor.blob === diff.blobs[anchor.side]) return;
    // If this fails, the daemon still follows the line when the comment is added.
    api.review.follow(worktreeId, anchor).then((moved) => {
      if (draft.anchor.value === anchor && moved.path === anchor.path) draft.update({ anchor: moved });
    }, () => {});
  }, [diff?.version, draft]);

  // Room is kept for what will come, so that a jump to a later file does not land beside it.
  const expected = Math.min(file.added + file.removed + 4, MAX_RESERVED_LINES) * LINE_PX;
  return (
    <div ref={box} style={{ minHeight: diff || error ? 0 : expected }}>
      {diff
        ? <DiffTable path={file.path} diff={diff} comments={comments} drafts={drafts} split={split} />
        : draft && <CommentForm drafts={drafts} draft={draft} detached />}
      {error && (
        <Remark>
          {error} <Button onClick={reload}>Try again</Button>
        </Remark>
      )}
      {diff?.next && !error && (
        <Remark>
          <Button busy={wantedLines > diff.items.length} onClick={() => setWantedLines(diff.items.length + 1)}>
            Show more lines
          </Button>
        </Remark>
      )}
    </div>
  );
}

/** Pages of two versions are never joined. The change that parted them brings another load. */
async function loadLines(
  api: DaemonApi,
  { worktreeId, path, wantedLines }: { worktreeId: string; path: string; wantedLines: number },
  loaded?: DiffPage,
): Promise<DiffPage> {
  let diff = loaded ?? await api.review.diff(worktreeId, { path, cursor: "0" });
  while (diff.next && diff.items.length < wantedLines) {
    const page = await api.review.diff(worktreeId, { path, cursor: diff.next });
    if (page.version !== diff.version) break;
    diff = { ...page, items: [...diff.items, ...page.items] };
  }
  return diff;
}

export function Remark({ children }: { children: ComponentChildren }): VNode {
  return <p class="flex flex-wrap items-center justify-center gap-2 p-3 text-center text-sm text-muted">{children}</p>;
}
