// One changed file.

import { ChevronDown, ChevronRight, Files, FileText, Undo2 } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { ChangedFile, FileKind, LineComment, ReviewView } from "../../../protocol/changes.ts";
import { makeVisible } from "../../../protocol/visible.ts";
import { useApi } from "../../client/live.ts";
import { Choice } from "../../ui/field.tsx";
import { LineCounts } from "../../ui/line_counts.tsx";
import { Menu } from "../../ui/menu.tsx";
import { Path } from "../../ui/path.tsx";
import { toastError } from "../../ui/toast.tsx";
import { count } from "../../ui/words.ts";
import { CommentForm } from "./comment_form.tsx";
import { Comment } from "./comments.tsx";
import { discard } from "./discard.ts";
import type { Drafts } from "./drafts.ts";
import { FileLines } from "./file_lines.tsx";
import { StatusLetter } from "./file_list.tsx";
import { isPicture, Pictures } from "./pictures.tsx";
import { Remark } from "./remark.tsx";
import { type DiffSettings, isAllWork } from "./settings.ts";

/** A file with more changed lines is seldom read line by line, so it starts folded. */
const UNFOLDED_LINES = 500;

const KIND_NAMES: Record<FileKind, string> = {
  file: "a plain file",
  executable: "an executable file",
  symlink: "a symbolic link",
  submodule: "a submodule",
};

interface Props {
  drafts: Drafts;
  file: ChangedFile;
  comments?: LineComment[];
  settings: DiffSettings;
  onOpen(view: ReviewView): void;
}

export function FileCard({ file, comments = [], drafts, settings, onOpen }: Props): VNode {
  const api = useApi();
  const { path, oldPath, version, status, uncommitted, generated, added, removed } = file;
  const [{ worktreeId }, { scope }] = [drafts, settings];
  const card = useRef<HTMLElement>(null);
  const [viewed, setViewed] = useState(file.viewed);
  const [unfolded, setUnfolded] = useState<boolean>();
  useEffect(() => setViewed(file.viewed), [file.viewed, version]);
  const open = unfolded ?? (!viewed && !generated && added + removed <= UNFOLDED_LINES);
  const Chevron = open ? ChevronDown : ChevronRight;
  const showsLines = open && hasLines(file);
  const shownVersion = useRef<string>(null);
  const [draft, remark] = [drafts.all.value.get(path), open && remarkOn(file)];

  function mark(viewed: boolean, box: HTMLInputElement): void {
    if (viewed && showsLines && (shownVersion.current ?? version) !== version) {
      box.checked = false;
      return toastError("This file has just changed. Read its new lines, and then mark it as viewed");
    }
    setViewed(viewed);
    setUnfolded(undefined);
    requestAnimationFrame(() => card.current?.scrollIntoView({ block: "nearest" }));
    api.review.markViewed(worktreeId, { ...scope, path, version, viewed }).catch((error: unknown) => {
      setViewed(!viewed);
      toastError(error);
    });
  }

  return (
    <article
      ref={card}
      data-file={path}
      aria-label={makeVisible(path)}
      class="scroll-mt-2 rounded-lg border bg-surface"
    >
      <header
        class={`sticky top-0 z-10 flex items-center gap-1 rounded-lg bg-surface has-[.fixed]:z-20 not-touch:pr-1 ${
          open ? "rounded-b-none border-b" : ""
        }`}
      >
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
                <Path path={makeVisible(oldPath)} />→
              </span>
            )}
            <Path path={makeVisible(path)} class="font-mono text-xs font-medium" />
            <LineCounts added={added} removed={removed} />
            {uncommitted && <span class="text-xs text-muted">uncommitted</span>}
            {generated && <span class="text-xs text-muted">generated</span>}
            {!open && comments.length > 0 && (
              <span class="text-xs font-medium">{count(comments.length, "line comment")}</span>
            )}
          </span>
        </button>
        <Choice
          class="shrink-0 justify-end gap-1.5! text-xs text-muted touch:min-w-11"
          checked={viewed}
          onChange={({ currentTarget }) => mark(!viewed, currentTarget)}
        >
          <span class="max-[22rem]:sr-only">Viewed</span>
        </Choice>
        <Menu
          label="File actions"
          items={[
            status !== "deleted" && { label: "Open file", icon: FileText, run: () => onOpen({ file: path }) },
            isAllWork(scope)
              ? { label: "Discard file", icon: Undo2, danger: true, run: () => discard(api, worktreeId, { path }) }
              : { label: "Show in all work", icon: Files, run: () => onOpen({ turn: undefined, scope: undefined }) },
          ]}
        />
      </header>
      <div class="overflow-clip rounded-b-lg">
        {remark && <Remark>{remark}</Remark>}
        {open && isPicture(file) && <Pictures {...{ worktreeId, file, scope }} />}
        {open && !showsLines &&
          comments.map((it) => <Comment key={it.id} worktreeId={worktreeId} comment={it} detached />)}
        {showsLines
          ? <FileLines {...{ file, comments, drafts, settings }} onShown={(shown) => shownVersion.current = shown} />
          : draft && <CommentForm drafts={drafts} draft={draft} detached />}
      </div>
    </article>
  );
}

function hasLines({ content, added, removed }: ChangedFile): boolean {
  return content === "text" && added + removed > 0;
}

/** What the lines cannot show. */
function remarkOn(file: ChangedFile): string | undefined {
  if (file.content === "unread") return "This file is too large to show, or cannot be opened.";
  const ofKind = remarkOnKind(file);
  if (isPicture(file)) return ofKind;
  if (file.content === "binary") return `A binary file. ${ofKind ?? ""}`;
  if (ofKind || hasLines(file)) return ofKind;
  return file.status === "renamed" ? "Renamed, with the same content." : "An empty file.";
}

function remarkOnKind({ oldKind, kind }: ChangedFile): string | undefined {
  if (oldKind && kind && oldKind !== kind) return `Changed from ${KIND_NAMES[oldKind]} to ${KIND_NAMES[kind]}.`;
  if (kind === "symlink") return "A symbolic link. Its line is the path that it points to.";
  if (kind === "submodule") return "A submodule. Only the id of its commit lands, and none of its files.";
  if (kind === "executable" && !oldKind) return "An executable file.";
}
