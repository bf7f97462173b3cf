// A worktree's changes in brief, to read where they stand: small files with their lines, and the rest by name.

import type { VNode } from "preact";
import type { ChangedFile, DiffLine, Scope } from "../../../protocol/changes.ts";
import { makeVisible } from "../../../protocol/visible.ts";
import type { DaemonApi } from "../../client/api.ts";
import { type Resource, useResource } from "../../client/use_resource.ts";
import { LineCounts } from "../../ui/line_counts.tsx";
import { Notice } from "../../ui/notice.tsx";
import { Path } from "../../ui/path.tsx";
import { UnifiedDiff } from "../../ui/text/unified_diff.tsx";
import { count } from "../../ui/words.ts";

const SIGNS: Partial<Record<DiffLine["kind"], string>> = { added: "+", removed: "-", context: " " };

/** More than this is read on the worktree's page. */
interface Room {
  files: number;
  changedLines: number;
}

interface BriefChanges {
  version: string;
  files: (ChangedFile & { diff?: string })[];
  more: number;
}

export function useBriefChanges(id: string, scope: Scope, room: Room): Resource<BriefChanges> {
  return useResource((api) => load(api, id, scope, room), { key: id, topic: `changes:${id}` });
}

export function InlineDiff({ changes: { data, error } }: { changes: Resource<BriefChanges> }): VNode {
  return (
    <>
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
    </>
  );
}

async function load(api: DaemonApi, id: string, scope: Scope, limits: Room): Promise<BriefChanges> {
  const { version, files } = await api.review.changes(id, undefined, scope);
  let room = limits.changedLines;
  const shown = files.slice(0, limits.files).map(async (file) => {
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
