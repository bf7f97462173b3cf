// The page of one worktree.

import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { branchName } from "../../protocol/standing.ts";
import { NextTask } from "../attention/next_task.tsx";
import { useLive } from "../client/live.ts";
import { Frame } from "../shell/frame.tsx";
import { type WorktreeData, WorktreeView } from "../worktree/worktree_view.tsx";

export function WorktreePage(data: WorktreeData): VNode {
  const worktree = useLive().worktree(data.id);
  // A worktree that is removed leaves the list, and its page goes on asking the same machine about it.
  const lastSeen = useRef(worktree);
  if (worktree) lastSeen.current = worktree;
  const named = lastSeen.current ?? data.removal;
  return (
    <Frame ownHeader title={named ? branchName(named) : "Worktree not found"} machine={lastSeen.current?.machine}>
      <WorktreeView {...data} />
      <NextTask after={data.id} />
    </Frame>
  );
}
