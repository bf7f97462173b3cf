// The body of a landing's card in Needs you: why it stopped, what is new since the user saw it, and the next step.

import type { VNode } from "preact";
import type { ChangedFile, DiffLine } from "../../../protocol/changes.ts";
import { makeVisible } from "../../../protocol/visible.ts";
import type { Worktree } from "../../../protocol/worktrees.ts";
import type { DaemonApi } from "../../client/api.ts";
import { useResource } from "../../client/use_resource.ts";
import { LineCounts } from "../../ui/line_counts.tsx";
import { Notice } from "../../ui/notice.tsx";
import { Path } from "../../ui/path.tsx";
import { UnifiedDiff } from "../../ui/text/unified_diff.tsx";
import { count } from "../../ui/words.ts";
import { CheckDetails, useCheckReport } from "../checks/check_details.tsx";
import { NextStep } from "./next_step.tsx";

/** More than this is read on the worktree's page. */
const SHOWN = { files: 8, changedLines: 40 };
const SIGNS: Partial<Record<DiffLine["kind"], string>> = { added: "+", removed: "-", context: " " };

interface NewWork {
  version: string;
  files: (ChangedFile & { diff?: string })[];
  more: number;
}

export function LandingCard({ worktree }: { worktree: Worktree }): VNode | null {
  const { id, landing } = worktree;
  const { data, error } = useResource((api) => loadNewWork(api, id), { key: id, topic: `changes:${id}` });
  if (!landing) return null;
  return (
    <>
      <p class="line-clamp-6 text-sm whitespace-pre-wrap wrap-anywhere">{landing.reason}</p>
      {(landing.cause === "check" || landing.cause === "script") && <Check worktree={worktree} />}
      <Notice>{error}</Notice>
      {data?.files.map(({ path, added, removed, diff }) => (
        <div key={path} class="flex flex-col gap-1">
          <span class="flex items-center justify-between gap-2 text-xs">
            <Path path={makeVisible(path)} class="font-mono" />
            <LineCounts added={added} removed={removed} />
          </span>
          {diff && <UnifiedDiff text={diff} />}
        </div>
      ))}
      {!!data?.more && <p class="text-xs text-muted">And {count(data.more, "more file")}, in the review.</p>}
      <NextStep landing={landing} version={data?.version} />
    </>
  );
}

function Check({ worktree }: { worktree: Worktree }): VNode {
  return <CheckDetails worktree={worktree} report={useCheckReport(worktree.id)} />;
}

/** What has changed since the task joined the queue, apart from what it took in from its base. */
async function loadNewWork(api: DaemonApi, id: string): Promise<NewWork> {
  const scope = { scope: "unreviewed" } as const;
  const { version, files } = await api.review.changes(id, undefined, scope);
  let room = SHOWN.changedLines;
  const shown = files.slice(0, SHOWN.files).map(async (file) => {
    const lines = file.added + file.removed;
    if (file.content !== "text" || file.generated || lines === 0 || lines > room) return file;
    room -= lines;
    const { items } = await api.review.diff(id, { ...scope, path: file.path, cursor: "0" });
    const text = items.map(({ kind, text }, index) =>
      kind in SIGNS ? SIGNS[kind] + makeVisible(text) : index ? "…" : ""
    );
    return { ...file, diff: text.filter(Boolean).join("\n") };
  });
  return { version, files: await Promise.all(shown), more: files.length - shown.length };
}
