// One changed file. Its lines are fetched when it comes near the screen.

import { ChevronDown, ChevronRight } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { ChangedFile, DiffLine, LineComment } from "../../../protocol/changes.ts";
import type { List } from "../../../protocol/rest.ts";
import { useApi } from "../../client/live.ts";
import { Button } from "../../ui/button.tsx";
import { Choice } from "../../ui/field.tsx";
import { LineCounts } from "../../ui/line_counts.tsx";
import { Path } from "../../ui/path.tsx";
import { toastError } from "../../ui/toast.tsx";
import { useAction } from "../../ui/use_action.ts";
import { DiffTable } from "./diff_table.tsx";
import { StatusLetter } from "./file_list.tsx";

/** A file with more changed lines is seldom read line by line, so it starts folded. */
const UNFOLDED_LINES = 500;
const LINE_PX = 20;

interface Props {
  worktreeId: string;
  file: ChangedFile;
  comments?: LineComment[];
  split: boolean;
}

export function FileCard(props: Props): VNode {
  const api = useApi();
  const { worktreeId, file: { path, oldPath, version, status, uncommitted, added, removed } } = props;
  const card = useRef<HTMLElement>(null);
  const [viewed, setViewed] = useState(props.file.viewed);
  const [unfolded, setUnfolded] = useState<boolean>();
  useEffect(() => setViewed(props.file.viewed), [props.file.viewed, version]);
  const open = unfolded ?? (!viewed && added + removed <= UNFOLDED_LINES);
  const Chevron = open ? ChevronDown : ChevronRight;

  function mark(viewed: boolean): void {
    setViewed(viewed);
    setUnfolded(undefined);
    requestAnimationFrame(() => card.current?.scrollIntoView({ block: "nearest" }));
    api.review.markViewed(worktreeId, { path, version, viewed }).catch((error: unknown) => {
      setViewed(!viewed);
      toastError(error);
    });
  }

  return (
    <article
      ref={card}
      data-file={path}
      aria-label={path}
      class="scroll-mt-2 overflow-clip rounded-lg border bg-surface"
    >
      <header class={`sticky top-0 z-10 flex items-center gap-3 bg-surface pr-3 ${open ? "border-b" : ""}`}>
        <button
          type="button"
          aria-expanded={open}
          onClick={() => setUnfolded(!open)}
          class="flex min-h-9 min-w-0 flex-1 items-center gap-2 rounded-lg py-1 pl-2 text-left -outline-offset-2 touch:min-h-11"
        >
          <Chevron size={16} class="text-muted" />
          <StatusLetter status={status} />
          <span class="flex min-w-0 flex-wrap items-baseline gap-x-2">
            {oldPath && (
              <span class="flex min-w-0 gap-2 font-mono text-xs text-muted">
                <Path path={oldPath} />→
              </span>
            )}
            <Path path={path} class="font-mono text-xs font-medium" />
            <LineCounts added={added} removed={removed} />
            {uncommitted && <span class="text-xs text-muted">uncommitted</span>}
          </span>
        </button>
        <Choice
          class="shrink-0 justify-end gap-1.5! text-xs text-muted touch:min-w-11"
          checked={viewed}
          onChange={() => mark(!viewed)}
        >
          <span class="max-[22rem]:sr-only">Viewed</span>
        </Choice>
      </header>
      {open && <Body {...props} />}
    </article>
  );
}

function Body(props: Props): VNode {
  const { content, status, added, removed } = props.file;
  if (content === "binary") return <Remark>A binary file.</Remark>;
  if (content === "unread") return <Remark>This file is too large to show, or cannot be opened.</Remark>;
  if (added + removed > 0) return <Lines {...props} />;
  const remarks = { renamed: "Renamed, with the same content.", modified: "Only its mode changed." };
  return <Remark>{status === "renamed" || status === "modified" ? remarks[status] : "An empty file."}</Remark>;
}

function Lines({ worktreeId, file, comments = [], split }: Props): VNode {
  const api = useApi();
  const box = useRef<HTMLDivElement>(null);
  const [near, setNear] = useState(false);
  const [diff, setDiff] = useState<List<DiffLine>>();
  const [error, setError] = useState<string>();
  const fetchFrom = (cursor: string): Promise<List<DiffLine>> =>
    api.review.diff(worktreeId, { path: file.path, cursor });
  const more = useAction(async ({ items, next = "" }: List<DiffLine>) => {
    const page = await fetchFrom(next);
    setDiff((now) => now?.items === items ? { ...page, items: [...items, ...page.items] } : now);
  });

  useEffect(() => {
    const options = { root: box.current?.closest("[data-diffs]"), rootMargin: "800px" };
    const observer = new IntersectionObserver((seen) => seen.some((it) => it.isIntersecting) && setNear(true), options);
    if (box.current) observer.observe(box.current);
    return () => observer.disconnect();
  }, []);

  useEffect(() => {
    if (!near || error) return;
    let wanted = true;
    fetchFrom("0").then((page) => wanted && setDiff(page), ({ message }: Error) => wanted && setError(message));
    return () => void (wanted = false);
  }, [near, file.version, error]);

  // Room is kept for what will come, so that a jump to a later file does not land beside it.
  const expected = Math.min(file.added + file.removed + 4, UNFOLDED_LINES) * LINE_PX;
  return (
    <div ref={box} style={{ minHeight: diff || error ? 0 : expected }}>
      {diff && (
        <DiffTable worktreeId={worktreeId} path={file.path} lines={diff.items} comments={comments} split={split} />
      )}
      {error && (
        <Remark>
          {error}{" "}
          <Button
            onClick={() => setError(undefined)}
          >
            Try again
          </Button>
        </Remark>
      )}
      {diff?.next && (
        <Remark>
          {more.error}{" "}
          <Button
            busy={more.busy}
            onClick={() => more.run(diff)}
          >
            Show more lines
          </Button>
        </Remark>
      )}
    </div>
  );
}

function Remark({ children }: { children: ComponentChildren }): VNode {
  return <p class="flex flex-wrap items-center justify-center gap-2 p-3 text-center text-sm text-muted">{children}</p>;
}
