// The way from one attempt at a prompt to all of them.

import { Columns3 } from "lucide-preact";
import type { VNode } from "preact";
import { rivalsOf } from "../../../protocol/attempts.ts";
import type { Worktree } from "../../../protocol/worktrees.ts";
import { useLive } from "../../client/live.ts";
import { Button } from "../../ui/button.tsx";

export function CompareButton({ worktree, variant }: { worktree: Worktree; variant?: "primary" }): VNode | null {
  const { length } = rivalsOf(worktree, useLive().worktrees.value);
  if (length === 0) return null;
  return (
    <Button variant={variant} icon={Columns3} href={`/attempts/${worktree.attempt?.group}`}>
      Compare {length + 1} attempts
    </Button>
  );
}
