// Renaming a task and its branch.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { branchName } from "../../protocol/standing.ts";
import type { Worktree } from "../../protocol/worktrees.ts";
import { RenameApi } from "../client/api/rename.ts";
import { useApi } from "../client/live.ts";
import { useResource } from "../client/use_resource.ts";
import { Button } from "../ui/button.tsx";
import { Field, TextInput, VERBATIM } from "../ui/field.tsx";
import { Actions, Modal } from "../ui/modal.tsx";
import { Notice } from "../ui/notice.tsx";
import { toast } from "../ui/toast.tsx";
import { submits, useAction } from "../ui/use_action.ts";

export function RenameForm({ worktree, onClose }: { worktree: Worktree; onClose(): void }): VNode {
  const api = new RenameApi(useApi().http);
  const from = branchName(worktree);
  const [name, setName] = useState(from);
  const plan = useResource(() => api.plan(worktree.id), { key: worktree.id });
  const rename = useAction(async () => {
    const { branchKept } = await api.rename(worktree.id, { name, from });
    onClose();
    toast(`Renamed to ${name.trim()}${branchKept && !plan.data?.branchKept ? `. ${branchKept}` : ""}`);
  });
  const aboutBranch = plan.data ? plan.data.branchKept ?? "The branch gets this name too, with dashes for spaces." : "";
  return (
    <Modal title="Rename task" onClose={onClose}>
      <form class="flex flex-col gap-3" onSubmit={submits(rename.run)}>
        <Field label="Name" hint={`${aboutBranch} The folder stays where it is.`}>
          <TextInput
            {...VERBATIM}
            autofocus
            required
            value={name}
            onFocus={({ currentTarget }) => currentTarget.select()}
            onInput={({ currentTarget }) => setName(currentTarget.value)}
          />
        </Field>
        <Notice>{rename.error ?? plan.error}</Notice>
        <Actions>
          <Button type="submit" variant="primary" busy={rename.busy}>Rename</Button>
        </Actions>
      </form>
    </Modal>
  );
}
