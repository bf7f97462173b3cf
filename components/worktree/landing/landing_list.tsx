// What has landed in a repository, newest first, and the way to take one back.

import { Undo2 } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { ListedLanding } from "../../../protocol/landings.ts";
import { useLive } from "../../client/live.ts";
import { useResource } from "../../client/use_resource.ts";
import { Age } from "../../ui/age.tsx";
import { Button } from "../../ui/button.tsx";
import { Card, Row, Section } from "../../ui/layout.tsx";
import { Actions, Modal } from "../../ui/modal.tsx";
import { Notice } from "../../ui/notice.tsx";
import { toast } from "../../ui/toast.tsx";
import { useAction } from "../../ui/use_action.ts";
import { LandingBadge } from "./landing_badge.tsx";

const FIRST = 5;

export function LandingList({ repoId, initial }: { repoId: string; initial?: ListedLanding[] }): VNode | null {
  const { data = [] } = useResource(async (api) => (await api.landings.list(repoId)).items, {
    key: repoId,
    topic: `landings:${repoId}`,
    initial,
  });
  const [showsAll, setShowsAll] = useState(false);
  const [chosen, choose] = useState<ListedLanding>();
  if (data.length === 0) return null;
  const newest = data.toSorted((a, b) => b.changedAt - a.changedAt);
  const more = !showsAll && data.length > FIRST && (
    <Button variant="ghost" onClick={() => setShowsAll(true)}>Show all</Button>
  );
  return (
    <Section id="landings" title="Landings" actions={more}>
      <Card>
        {newest.slice(0, showsAll ? undefined : FIRST).map((landing) => (
          <LandingRow
            key={landing.id}
            landing={landing}
            onTakeBack={() => choose(landing)}
          />
        ))}
      </Card>
      {chosen && <TakeBack landing={chosen} onClose={() => choose(undefined)} />}
    </Section>
  );
}

function LandingRow({ landing, onTakeBack }: { landing: ListedLanding; onTakeBack(): void }): VNode {
  const { worktreeId, name, target, commit, reason, changedAt, takeBack } = landing;
  const href = useLive().worktree(worktreeId) && `/worktrees/${worktreeId}`;
  return (
    <Row>
      <div class="flex min-w-0 flex-1 flex-col gap-1">
        <a href={href} class="truncate text-sm font-medium [[href]]:hover:underline">{name}</a>
        <p class="flex flex-wrap items-center gap-x-2.5 gap-y-1 text-xs text-muted">
          <LandingBadge landing={landing} />
          {commit && (
            <span>
              on {target} as <span class="font-mono">{commit.slice(0, 7)}</span>
            </span>
          )}
          <Age at={changedAt} />
        </p>
        {reason && <p class="line-clamp-3 text-xs text-muted wrap-anywhere">{reason}</p>}
      </div>
      {takeBack && (
        <Button icon={Undo2} class="shrink-0" onClick={onTakeBack}>{takeBack === "undo" ? "Undo" : "Revert"}</Button>
      )}
    </Row>
  );
}

function TakeBack({ landing, onClose }: { landing: ListedLanding; onClose(): void }): VNode {
  const { api } = useLive();
  const { name, target } = landing;
  const isUndo = landing.takeBack === "undo";
  const verb = isUndo ? "Undo" : "Revert";
  const action = useAction(async () => {
    await (isUndo ? api.landings.undo(landing) : api.landings.revert(landing));
    onClose();
    toast(isUndo ? `${target} is as it was` : "The revert has joined the landing queue");
  });
  return (
    <Modal title={`${verb} the landing of ${name}`} onClose={onClose}>
      <p class="text-sm text-muted">
        {isUndo
          ? `${target} moves back to where it was. The work stays in its worktree, even if that is in the trash.`
          : `A new task takes these changes out of ${target}. It lands through the queue, like any other.`}
      </p>
      <Notice>{action.error}</Notice>
      <Actions>
        <Button variant="primary" busy={action.busy} onClick={action.run}>{verb}</Button>
      </Actions>
    </Modal>
  );
}
