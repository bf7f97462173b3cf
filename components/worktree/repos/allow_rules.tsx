// The rules that "Always allow" has saved for a repository.

import { Trash2 } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { AllowRule, AllowRules as Rules } from "../../../protocol/controls.ts";
import { branchName } from "../../../protocol/standing.ts";
import { makeVisible } from "../../../protocol/visible.ts";
import { useApi, useLive } from "../../client/live.ts";
import { useResource } from "../../client/use_resource.ts";
import { Button, IconButton } from "../../ui/button.tsx";
import { Card, Row, Section } from "../../ui/layout.tsx";
import { Notice } from "../../ui/notice.tsx";
import { useAction } from "../../ui/use_action.ts";

const keyOf = ({ agent, rule, worktreeId }: AllowRule): string => JSON.stringify([worktreeId ?? "", rule, agent]);

export function AllowRules({ repoId }: { repoId: string }): VNode {
  const api = useApi();
  const live = useLive();
  // A rule is saved as a dialog closes, so the list is read again whenever a session's activity changes.
  const activities = live.sessions.value.filter(({ worktreeId }) => live.worktree(worktreeId)?.repoId === repoId)
    .map(({ activity }) => activity);
  const { data, error, reload } = useResource<Rules>((api) => api.repos.rules(repoId), {
    key: [repoId, activities].join(),
  });
  const edit = useAction((change: { remove?: AllowRule; add?: AllowRule }) =>
    api.repos.editRules(repoId, change).finally(reload)
  );
  // A removed rule keeps its row, so that it can be brought back and no other row moves under the finger.
  const [removed, setRemoved] = useState<AllowRule[]>([]);
  const holding = new Set(data?.items.map(keyOf));
  const rows = [...new Map([...data?.items ?? [], ...removed].map((it) => [keyOf(it), it]))].sort(([a], [b]) =>
    a.localeCompare(b)
  );

  return (
    <Section id="rules" title="Always allowed">
      <Notice>{edit.error ?? error ?? data?.problems.join("\n")}</Notice>
      <Card>
        <p class="px-3 py-2.5 text-sm text-muted">
          {data?.items.length === 0 && rows.length === 0
            ? "No rules yet. “Always allow” on a permission request saves one here, for every worktree of this repository."
            : "Claude does these without asking, in every worktree of this repository."}
        </p>
        {rows.map(([key, item]) => {
          const worktree = live.worktree(item.worktreeId);
          return (
            <Row key={key} class="py-1! pr-1!">
              <div class="min-w-0 flex-1 wrap-anywhere">
                <p class={`font-mono text-xs ${holding.has(key) ? "" : "text-muted line-through"}`}>
                  {makeVisible(item.rule)}
                </p>
                {worktree && <p class="text-xs text-muted">Only in {branchName(worktree)}</p>}
              </div>
              {holding.has(key)
                ? (
                  <IconButton
                    icon={Trash2}
                    label={`Remove ${item.rule}`}
                    disabled={edit.busy}
                    onClick={() => (setRemoved([...removed, item]), edit.run({ remove: item }))}
                  />
                )
                : <Button variant="ghost" disabled={edit.busy} onClick={() => edit.run({ add: item })}>Undo</Button>}
            </Row>
          );
        })}
      </Card>
    </Section>
  );
}
