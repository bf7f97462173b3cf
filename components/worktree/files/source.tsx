// A whole file's lines, each of which takes a comment.

import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { type DiffLine, type LineComment, shortened } from "../../../protocol/changes.ts";
import type { TextFile } from "../../../protocol/files.ts";
import { Button } from "../../ui/button.tsx";
import { DiffTable } from "../changes/diff_table.tsx";
import type { Drafts } from "../changes/drafts.ts";
import { Remark } from "../changes/remark.tsx";

/** Few enough to draw at once on a phone. */
const PAGE_LINES = 1000;

interface Props {
  path: string;
  file: TextFile;
  /** The one to start at. */
  line?: number;
  comments: LineComment[];
  drafts: Drafts;
}

export function Source({ path, file: { text, blob }, line, comments, drafts }: Props): VNode {
  const box = useRef<HTMLDivElement>(null);
  const texts = useMemo(() => text === "" ? [] : text.replace(/\r?\n$/, "").split(/\r?\n/), [text]);
  const [[start, end], setShown] = useState((): [number, number] => {
    const first = Math.max(Math.min(line ?? 0, texts.length) - PAGE_LINES / 2, 0);
    return [first, first + PAGE_LINES];
  });
  const diff = useMemo(() => {
    const lineOf = (text: string, index: number): DiffLine =>
      shortened({ kind: "context", old: null, new: start + index + 1, text });
    return { items: texts.slice(start, end).map(lineOf), version: blob, blobs: { new: blob } };
  }, [texts, start, end]);
  useLayoutEffect(() => box.current?.querySelector("[data-selected]")?.scrollIntoView({ block: "center" }), []);

  return (
    <div ref={box} class="py-1">
      {start > 0 && (
        <Remark>
          <Button onClick={() => setShown([Math.max(start - PAGE_LINES, 0), end])}>Show earlier lines</Button>
        </Remark>
      )}
      <DiffTable path={path} diff={diff} comments={comments} drafts={drafts} split={false} selectedLine={line} />
      {texts.length === 0 && <Remark>An empty file.</Remark>}
      {end < texts.length && (
        <Remark>
          <Button onClick={() => setShown([start, end + PAGE_LINES])}>Show more lines</Button>
        </Remark>
      )}
    </div>
  );
}
