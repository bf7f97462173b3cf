// A card's files with their line counts. Those that deserve a look come first, and say why.

import { CircleHelp, FlaskConicalOff, KeyRound, type LucideIcon, PackagePlus, Webhook, Workflow } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { ChangedFile } from "../../../protocol/changes.ts";
import { makeVisible } from "../../../protocol/visible.ts";
import type { Flag, FlagKind, WorkSummary } from "../../../protocol/work_summary.ts";
import { LineCounts } from "../../ui/line_counts.tsx";
import { Path } from "../../ui/path.tsx";
import { count } from "../../ui/words.ts";
import { Exclusions } from "../../worktree/changes/exclusions.tsx";

/** A flagged file is shown even beyond these. */
const FIRST_FILES = 8;
const LAST_ROW = "flex min-h-8 w-full items-center px-2.5 text-xs text-muted hover:bg-sunken touch:min-h-11";

const FLAGS: Record<FlagKind, [label: string, icon: LucideIcon, colour: string]> = {
  secret: ["Likely secret", KeyRound, "text-danger"],
  test_deleted: ["Deleted tests", FlaskConicalOff, "text-attention"],
  test_skipped: ["Skipped test", FlaskConicalOff, "text-attention"],
  dependency: ["New dependency", PackagePlus, "text-attention"],
  ci: ["CI file", Workflow, "text-attention"],
  hook: ["Hook that runs by itself", Webhook, "text-attention"],
  unscanned: ["Not scanned: too much to read", CircleHelp, "text-muted"],
};

export function ChangedFiles({ worktreeId, work }: { worktreeId: string; work: WorkSummary }): VNode {
  const { files, fileCount, excluded } = work;
  const [showsAll, setShowsAll] = useState(false);
  const flags = Map.groupBy(work.flags, ({ path }) => path);
  const isMarked = ({ path }: ChangedFile): unknown => flags.get(path)?.some(({ kind }) => kind !== "unscanned");
  const shown = showsAll ? files : files.filter((file, at) => at < FIRST_FILES || isMarked(file));
  const more = count(fileCount - shown.length, "more file");
  return (
    <>
      <ul aria-label="Changed files" class="divide-y overflow-hidden rounded-md border empty:hidden">
        {shown.map((file) => <FileRow key={file.path} file={file} flags={flags.get(file.path)} />)}
        {shown.length < fileCount && (
          <li>
            {shown.length < files.length
              ? <button type="button" class={LAST_ROW} onClick={() => setShowsAll(true)}>Show {more}</button>
              : <a href={`/worktrees/${worktreeId}`} class={LAST_ROW}>See {more} in the review</a>}
          </li>
        )}
      </ul>
      <Exclusions excluded={excluded} />
    </>
  );
}

function FileRow({ file, flags = [] }: { file: ChangedFile; flags?: Flag[] }): VNode {
  const { path, status, added, removed } = file;
  return (
    <li class="flex flex-col gap-0.5 px-2.5 py-1.5 text-xs">
      <span class="flex items-center gap-2">
        <Path path={makeVisible(path)} class="font-mono" />
        <span class="mr-auto text-muted">{status === "added" ? "new" : status !== "modified" && status}</span>
        <LineCounts added={added} removed={removed} />
      </span>
      {flags.map(({ kind, detail }) => {
        const [label, Icon, colour] = FLAGS[kind];
        return (
          <span key={kind} class={`flex gap-1.5 wrap-anywhere ${colour}`}>
            <Icon size={14} class="mt-px" />
            <span>
              <span class="font-medium">{label}</span>
              {detail && `: ${makeVisible(detail)}`}
            </span>
          </span>
        );
      })}
    </li>
  );
}
