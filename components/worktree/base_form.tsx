// Changing the branch that a worktree is compared with, and lands on.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Worktree } from "../../protocol/worktrees.ts";
import { useApi } from "../client/live.ts";
import { Button } from "../ui/button.tsx";
import { Actions, Modal } from "../ui/modal.tsx";
import { Notice } from "../ui/notice.tsx";
import { toast } from "../ui/toast.tsx";
import { submits, useAction } from "../ui/use_action.ts";
import { BranchField, BranchSuggestions } from "./branch_field.tsx";

export function BaseForm({ worktree: { id, repoId, base }, onClose }: { worktree: Worktree; onClose(): void }): VNode {
  const api = useApi();
  const [typed, setTyped] = useState("");
  const change = useAction(async () => {
    const changed = await api.worktrees.changeBase(id, typed.trim() || base);
    onClose();
    toast(`The base is now ${changed.base}`);
  });
  const hint = "Changes are shown against the base, and Land goes there. Changing it moves no commit and no file.";
  return (
    <Modal title="Change base" onClose={onClose}>
      <form class="flex flex-col gap-3" onSubmit={submits(change.run)}>
        <BranchField autofocus label="New base" hint={hint} placeholder={base} value={typed} onInput={setTyped} />
        <BranchSuggestions repoId={repoId} />
        <Notice>{change.error}</Notice>
        <Actions>
          <Button type="submit" variant="primary" busy={change.busy}>Change base</Button>
        </Actions>
      </form>
    </Modal>
  );
}
