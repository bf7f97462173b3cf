// A file's lines, unified or side by side. A line's number is the button that comments on it.

import { Fragment, type VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { DiffLine, DiffPage, LineComment, LineRange } from "../../../protocol/changes.ts";
import { makeVisible } from "../../../protocol/visible.ts";
import { useModule } from "../../ui/text/use_module.ts";
import { moveFocus } from "../../ui/use_keys.ts";
import { CommentForm } from "./comment_form.tsx";
import { Comment } from "./comments.tsx";
import type { Drafts } from "./drafts.ts";
import { HunkBar } from "./hunk_bar.tsx";
import { LineText } from "./line_text.tsx";
import {
  anchorOf,
  colour,
  type DiffRow,
  extendAnchor,
  findAnchor,
  hunkStarts,
  lookalikes,
  sideBySide,
  TAB_SIZE,
} from "./rows.ts";

const loadHighlighter = (): Promise<typeof import("../../ui/text/highlight.ts")> =>
  import("../../ui/text/highlight.ts");
const loadWords = (): Promise<typeof import("./changed_words.ts")> => import("./changed_words.ts");

const TONES: Partial<Record<DiffLine["kind"], string>> = { added: "bg-accent-soft", removed: "bg-danger-soft" };
const SIGNS: Partial<Record<DiffLine["kind"], string>> = { added: "+", removed: "−" };

interface Props {
  path: string;
  diff: DiffPage;
  drafts: Drafts;
  comments: LineComment[];
  split: boolean;
  /** Stands out, as the line that a link led to. */
  selectedLine?: number;
  onReveal?(ranges: LineRange[]): void;
  /** With the first changed line of a hunk. */
  onDiscard?(line: DiffLine): void;
}

export function DiffTable({ path, diff, drafts, comments, split, selectedLine, onReveal, onDiscard }: Props): VNode {
  const [{ worktreeId }, lines] = [drafts, diff.items];
  const highlighter = useModule(loadHighlighter);
  const language = path.split(/[./]/).at(-1)?.toLowerCase() ?? "";
  const spans = useMemo(() => highlighter && colour(lines, (code) => highlighter.highlight(code, language)), [
    highlighter,
    lines,
  ]);
  const words = useModule(loadWords, lines.some(({ kind }) => kind === "removed"));
  const marks = useMemo(() => words?.changedWords(lines), [words, lines]);
  const rows = useMemo(() => split ? sideBySide(lines) : lines.map((line): DiffRow => [line]), [lines, split]);
  const { blanks, endings } = useMemo(() => lookalikes(lines), [lines]);
  const hunks = useMemo(() => hunkStarts(lines), [lines]);
  const draft = drafts.all.value.get(path);

  const placed = Map.groupBy(comments, (comment) => findAnchor(diff, comment).at(-1));
  const drafted = draft ? findAnchor(diff, draft.anchor.value) : [];
  const [draftLine, selected] = [drafted.at(-1), new Set(drafted)];
  const first = lines.find(({ kind }) => kind !== "hunk");
  const digits = String(lines.reduce((most, line) => Math.max(most, line.old ?? 0, line.new ?? 0), 10)).length;

  function comment(line: DiffLine, { shiftKey }: MouseEvent): void {
    const range = draft && (shiftKey || draft.extending.value) && extendAnchor(diff, draft.anchor.value, line);
    drafts.open(range || anchorOf(path, diff, line));
  }

  function barAbove(line: DiffLine | undefined): VNode | false {
    // A file's only hunk goes with the file.
    const change = line && (hunks.size > 1 || diff.next) ? hunks.get(line) : undefined;
    const discard = change && onDiscard && (() => onDiscard(change));
    if (line?.kind !== "hunk") return Boolean(discard) && <HunkBar onDiscard={discard} />;
    // Nothing is left out above a hunk that starts the file.
    const isWhole = line === lines[0] && (first?.new ?? first?.old) === 1;
    const isLast = line === lines.at(-1) && !diff.next;
    return !isWhole && (
      <HunkBar heading={line.text} hidden={line.hidden} {...{ isLast, onReveal }} onDiscard={discard} />
    );
  }

  const under = (line: DiffLine | undefined): VNode => (
    <>
      {placed.get(line)?.map((it) => <Comment key={it.id} worktreeId={worktreeId} comment={it} detached={!line} />)}
      {draft && draftLine === line && <CommentForm drafts={drafts} draft={draft} detached={!line} />}
    </>
  );
  const cell = (line: DiffLine | undefined, side?: "old" | "new"): VNode | null =>
    line?.kind === "hunk" ? null : !line ? <div class="bg-ground" /> : (
      <Line
        line={line}
        number={side ? line[side] : line.new ?? line.old}
        isFirst={line === first}
        isSelected={selected.has(line) || line.new === selectedLine}
        onComment={(event) => comment(line, event)}
      >
        <LineText
          line={line}
          spans={spans?.get(line)}
          marks={marks?.get(line)}
          showBlanks={blanks.has(line)}
          showEnding={endings.has(line)}
        />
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
          {barAbove(row[0] ?? row[1])}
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
  isSelected: boolean;
  onComment(event: MouseEvent): void;
}

function Line({ line: { kind, text }, number, isFirst, isSelected, onComment, children }: LineProps): VNode {
  if (number === null) {
    return (
      <div class="truncate bg-ground px-3 font-mono text-xs leading-6 text-muted">
        {makeVisible(text)}
      </div>
    );
  }
  // A number is too small for a finger, so there the whole line is the target.
  const onTap = (event: MouseEvent): unknown =>
    matchMedia("(pointer: coarse)").matches && getSelection()?.isCollapsed && onComment(event);
  return (
    <div
      data-line={kind}
      data-selected={isSelected || undefined}
      class={`group flex min-w-0 font-mono text-xs leading-5 ${TONES[kind] ?? ""}`}
    >
      <button
        type="button"
        data-gutter
        tabIndex={isFirst ? 0 : -1}
        aria-label={`Comment on ${kind === "context" ? "" : `${kind} `}line ${number}`}
        onClick={onComment}
        class="box-content flex w-(--digits) shrink-0 scroll-mt-12 justify-end px-2 text-muted -outline-offset-2 select-none group-hover:bg-accent group-hover:text-on-accent group-data-selected:bg-accent group-data-selected:text-on-accent"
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
