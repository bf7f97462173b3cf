// Under a turn: the files that it changed, and the ways on from there.

import { FileDiff, GitBranchPlus, type LucideIcon, Undo2 } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { reviewUrl } from "../../../protocol/changes.ts";
import type { Turn, TurnFile } from "../../../protocol/turns.ts";
import { Badge } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { LineCounts } from "../../ui/line_counts.tsx";
import { Path } from "../../ui/path.tsx";
import { count, numeral } from "../../ui/words.ts";
import { TurnCaveats } from "../../worktree/turns/caveats.tsx";
import { RewindForm } from "../../worktree/turns/rewind_form.tsx";
import { TaskForm } from "../../worktree/turns/task_form.tsx";

const STATUSES: Record<TurnFile["status"], string> = {
  added: "new",
  deleted: "deleted",
  renamed: "renamed",
  modified: "",
};

export function TurnChanges({ turn }: { turn: Turn }): VNode {
  const [form, setForm] = useState<"rewind" | "task">();
  const close = (): void => setForm(undefined);
  const { id, worktreeId, files, firstFiles, caveats, canRewind, isRewound } = turn;
  const actions = canRewind && (
    <span class="flex shrink-0">
      <TurnAction icon={Undo2} label="Rewind" onClick={() => setForm("rewind")} />
      <TurnAction icon={GitBranchPlus} label="New task from here" onClick={() => setForm("task")} />
    </span>
  );
  return (
    <div role="group" aria-label="Changes of this turn" class="@container my-2">
      {files === 0
        ? (
          <div class="flex items-center justify-between gap-2 text-xs text-muted">
            {caveats.length > 0 ? <TurnCaveats turn={turn} /> : "No files changed"}
            {actions}
          </div>
        )
        : (
          <div class="rounded-lg border bg-surface">
            <div class="flex items-center gap-2 border-b pr-0.5">
              <a
                href={reviewUrl(worktreeId, { turn: id })}
                class="flex min-h-9 min-w-0 flex-1 items-center gap-2 pl-3 font-medium hover:text-accent touch:min-h-11"
              >
                <FileDiff size={14} />
                <span class="truncate">{count(files, "file")} changed</span>
                {isRewound ? <Badge>Rewound</Badge> : <LineCounts added={turn.added} removed={turn.removed} />}
              </a>
              {actions}
            </div>
            <div class="flex flex-col gap-1.5 px-3 py-2 text-xs">
              {firstFiles.map((file) => <FileLine key={file.path} file={file} />)}
              {files > firstFiles.length && <p class="text-muted">and {numeral(files - firstFiles.length)} more</p>}
              <TurnCaveats turn={turn} />
            </div>
          </div>
        )}
      {form === "rewind" && <RewindForm turn={turn} onClose={close} />}
      {form === "task" && <TaskForm turn={turn} onClose={close} />}
    </div>
  );
}

/** Its label shows where there is room. */
function TurnAction({ icon, label, onClick }: { icon: LucideIcon; label: string; onClick(): void }): VNode {
  return (
    <Button variant="ghost" icon={icon} aria-label={label} title={label} class="text-xs!" onClick={onClick}>
      <span class="@max-md:hidden">{label}</span>
    </Button>
  );
}

function FileLine({ file: { path, status, content, added, removed } }: { file: TurnFile }): VNode {
  return (
    <p class="flex items-center gap-2">
      <Path path={path} class="font-mono" />
      <span class="flex-1 whitespace-nowrap text-muted">
        {[STATUSES[status], content === "unread" && "too large to keep"].filter(Boolean).join(", ")}
      </span>
      <LineCounts added={added} removed={removed} />
    </p>
  );
}
