// A changed file's lines. They are fetched when it comes near the screen, and again whenever it changes.

import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type {
  ChangedFile,
  DiffLine,
  DiffOptions,
  DiffPage,
  LineComment,
  LineRange,
} from "../../../protocol/changes.ts";
import type { DaemonApi } from "../../client/api.ts";
import { useApi } from "../../client/live.ts";
import { useResource } from "../../client/use_resource.ts";
import { Button } from "../../ui/button.tsx";
import { CommentForm } from "./comment_form.tsx";
import { DiffTable } from "./diff_table.tsx";
import { discard } from "./discard.ts";
import type { Drafts } from "./drafts.ts";
import { Remark } from "./remark.tsx";
import { type DiffSettings, isAllWork } from "./settings.ts";

const LINE_PX = 20;
const MAX_RESERVED_LINES = 500;
/** As many as fit in an address. */
const MAX_RANGES = 200;

interface Props {
  file: ChangedFile;
  comments: LineComment[];
  drafts: Drafts;
  settings: DiffSettings;
  /** The version of the file that is on the screen. */
  onShown(version: string): void;
}

export function FileLines({ file, comments, drafts, settings, onShown }: Props): VNode {
  const api = useApi();
  const { worktreeId } = drafts;
  const { scope, split, ignoreWhitespace } = settings;
  const box = useRef<HTMLDivElement>(null);
  const [near, setNear] = useState(false);
  const [wantedLines, setWantedLines] = useState(1);
  const [revealed, setRevealed] = useState<LineRange[]>([]);
  // A comment stays on its line even where the diff would leave that line out.
  const commented = comments.filter(({ side, blob }) => side === "new" && blob && file.version.includes(blob))
    .map(({ line, endLine = line }): LineRange => [line, endLine]);
  const query = { ...scope, path: file.path, ignoreWhitespace, reveal: [...commented, ...revealed].slice(-MAX_RANGES) };
  const key = JSON.stringify([file.version, query]);
  const { data, error, reload } = useResource<{ key: string; diff: DiffPage } | undefined>(async (api, earlier) => {
    const current = earlier?.key === key && earlier.diff.version === file.version ? earlier.diff : undefined;
    return near ? { key, diff: await loadLines(api, { worktreeId, query, wantedLines }, current) } : undefined;
  });
  const diff = data?.diff;
  useEffect(() => void (near && reload()), [near, key, wantedLines]);

  function discardHunk({ old, new: added }: DiffLine): void {
    const line = added === null ? { side: "old", line: old! } as const : { side: "new", line: added } as const;
    discard(api, worktreeId, { path: file.path, hunk: { version: diff!.version, ...line } });
  }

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
      {ignoreWhitespace && diff?.items.every(({ kind }) => kind !== "added" && kind !== "removed") && (
        <Remark>Only whitespace changed.</Remark>
      )}
      {diff
        ? (
          <DiffTable
            path={file.path}
            diff={diff}
            comments={comments}
            drafts={drafts}
            split={split}
            onReveal={(ranges) => setRevealed([...revealed, ...ranges])}
            onDiscard={isAllWork(scope) && !ignoreWhitespace ? discardHunk : undefined}
          />
        )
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
  { worktreeId, query, wantedLines }: {
    worktreeId: string;
    query: DiffOptions & { path: string };
    wantedLines: number;
  },
  loaded?: DiffPage,
): Promise<DiffPage> {
  let diff = loaded ?? await api.review.diff(worktreeId, { ...query, cursor: "0" });
  while (diff.next && diff.items.length < wantedLines) {
    const page = await api.review.diff(worktreeId, { ...query, cursor: diff.next });
    if (page.version !== diff.version) break;
    diff = { ...page, items: [...diff.items, ...page.items] };
  }
  return diff;
}
