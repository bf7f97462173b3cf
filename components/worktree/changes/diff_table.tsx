// A file's lines, unified or side by side. A line's number is the button that comments on it.

import { Fragment, type VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { DiffLine, DiffPage, LineComment } from "../../../protocol/changes.ts";
import { makeVisible } from "../../../protocol/visible.ts";
import { useModule } from "../../ui/text/use_module.ts";
import { moveFocus } from "../../ui/use_keys.ts";
import { CommentForm } from "./comment_form.tsx";
import { Comment } from "./comments.tsx";
import type { Drafts } from "./drafts.ts";
import { LineText } from "./line_text.tsx";
import { anchorOf, colour, type DiffRow, findAnchor, lookalikes, sideBySide, TAB_SIZE } from "./rows.ts";

const loadHighlighter = (): Promise<typeof import("../../ui/text/highlight.ts")> =>
  import("../../ui/text/highlight.ts");

const TONES: Partial<Record<DiffLine["kind"], string>> = { added: "bg-accent-soft", removed: "bg-danger-soft" };
const SIGNS: Partial<Record<DiffLine["kind"], string>> = { added: "+", removed: "−" };

interface Props {
  path: string;
  diff: DiffPage;
  drafts: Drafts;
  comments: LineComment[];
  split: boolean;
}

export function DiffTable({ path, diff, drafts, comments, split }: Props): VNode {
  const [{ worktreeId }, lines] = [drafts, diff.items];
  const highlighter = useModule(loadHighlighter);
  const language = path.split(/[./]/).at(-1)?.toLowerCase() ?? "";
  const spans = useMemo(() => highlighter && colour(lines, (code) => highlighter.highlight(code, language)), [
    highlighter,
    lines,
  ]);
  const rows = useMemo(() => split ? sideBySide(lines) : lines.map((line): DiffRow => [line]), [lines, split]);
  const { blanks, endings } = useMemo(() => lookalikes(lines), [lines]);
  const draft = drafts.all.value.get(path);

  const placed = Map.groupBy(comments, (comment) => findAnchor(diff, comment));
  const draftLine = draft && findAnchor(diff, draft.anchor.value);
  const first = lines.find(({ kind }) => kind !== "hunk");
  const digits = String(lines.reduce((most, line) => Math.max(most, line.old ?? 0, line.new ?? 0), 10)).length;

  const under = (line: DiffLine | undefined): VNode => (
    <>
      {placed.get(line)?.map((it) => <Comment key={it.id} worktreeId={worktreeId} comment={it} detached={!line} />)}
      {draft && draftLine === line && <CommentForm drafts={drafts} draft={draft} detached={!line} />}
    </>
  );
  // Nothing is left out above a hunk that starts the file.
  const isWhole = (first?.new ?? first?.old) === 1;
  const cell = (line: DiffLine | undefined, side?: "old" | "new"): VNode | null =>
    isWhole && line === lines[0] ? null : !line ? <div class="bg-ground" /> : (
      <Line
        line={line}
        number={side ? line[side] : line.new ?? line.old}
        isFirst={line === first}
        onComment={() => drafts.open(anchorOf(path, diff, line))}
      >
        <LineText line={line} spans={spans?.get(line)} showBlanks={blanks.has(line)} showEnding={endings.has(line)} />
      </Line>
    );

  return (
    <div
      style={{ "--digits": `${digits}ch`, tabSize: `${TAB_SIZE}` }}
      onKeyDown={(event) => moveFocus(event, "[data-gutter]")}
    >
      {under(undefined)}
      {rows.map((row, index) => (
        <Fragment key={index}>
          {row.length === 1
            ? cell(row[0])
            : <div class="grid grid-cols-2 divide-x">{cell(row[0], "old")}{cell(row[1], "new")}</div>}
          {[...new Set(row)].map((line) => line && (placed.has(line) || line === draftLine) && under(line))}
        </Fragment>
      ))}
    </div>
  );
}

interface LineProps {
  line: DiffLine;
  number: number | null;
  children: VNode;
  /** The file's one stop for the Tab key. */
  isFirst: boolean;
  onComment(): void;
}

function Line({ line: { kind, text }, number, isFirst, onComment, children }: LineProps): VNode {
  if (number === null) {
    return (
      <div class="truncate bg-ground px-3 font-mono text-xs leading-6 text-muted">
        {kind === "hunk" && "⋯ "}
        {makeVisible(text)}
      </div>
    );
  }
  // A number is too small for a finger, so there the whole line is the target.
  const onTap = (): unknown => matchMedia("(pointer: coarse)").matches && getSelection()?.isCollapsed && onComment();
  return (
    <div data-line={kind} class={`group flex min-w-0 font-mono text-xs leading-5 ${TONES[kind] ?? ""}`}>
      <button
        type="button"
        data-gutter
        tabIndex={isFirst ? 0 : -1}
        aria-label={`Comment on ${kind === "context" ? "" : `${kind} `}line ${number}`}
        onClick={onComment}
        class="box-content flex w-(--digits) shrink-0 scroll-mt-12 justify-end px-2 text-muted -outline-offset-2 select-none group-hover:bg-accent group-hover:text-on-accent"
      >
        {number}
      </button>
      <span aria-hidden="true" class="w-4 shrink-0 text-center text-muted select-none">{SIGNS[kind]}</span>
      <code class="min-w-0 flex-1 pr-2 whitespace-pre-wrap wrap-anywhere" onClick={onTap}>
        {children}
      </code>
    </div>
  );
}
