// Work in the worktree that the diff does not show, because Commit and Land leave it out.

import type { VNode } from "preact";
import type { Exclusion } from "../../../protocol/changes.ts";
import { makeVisible } from "../../../protocol/visible.ts";
import { Notice } from "../../ui/notice.tsx";

const MAX_NAMED = 10;

const EXPLANATIONS: Record<Exclusion["reason"], string> = {
  repository: "a separate git repository. To include its files, move its .git folder away.",
  submodule: "uncommitted work inside a submodule. Commit it there first.",
  marked: "edited, but marked assume-unchanged or skip-worktree, so git ignores the edit.",
};

export function Exclusions({ excluded }: { excluded: Exclusion[] }): VNode | null {
  if (excluded.length === 0) return null;
  return (
    <Notice tone="neutral">
      <p class="font-medium text-ink">Not shown here, and left out of Commit and Land</p>
      <ul class="mt-1 flex flex-col gap-1">
        {excluded.slice(0, MAX_NAMED).map(({ path, reason }) => (
          <li key={path}>
            <code class="font-mono text-xs text-ink">{makeVisible(path)}</code>: {EXPLANATIONS[reason]}
          </li>
        ))}
        {excluded.length > MAX_NAMED && <li>And {excluded.length - MAX_NAMED} more.</li>}
      </ul>
    </Notice>
  );
}
