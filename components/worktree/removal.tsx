// Removing a worktree. It asks only when the daemon says that something is in the way, and offers Undo either way.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { ApiError } from "../../protocol/rest.ts";
import { type Removal, TRASH_DAYS } from "../../protocol/trash.ts";
import type { Worktree } from "../../protocol/worktrees.ts";
import { api } from "../live/api.ts";
import { restore } from "../trash/restore.ts";
import { Button } from "../ui/button.tsx";
import { Actions, Modal } from "../ui/modal.tsx";
import { Notice } from "../ui/notice.tsx";
import { toast, toastError } from "../ui/toast.tsx";
import { useAction } from "../ui/use_action.ts";
import { folderName } from "../ui/words.ts";

/** The caller renders `dialog`. */
export function useRemoval({ id, branch, path }: Worktree): { run(): void; busy: boolean; dialog: VNode | null } {
  const name = branch ?? folderName(path);
  const [obstacle, setObstacle] = useState<ApiError | null>(null);
  const remove = useAction(async ({ force = false, unlock = false }) => {
    try {
      if (unlock) await api.post(`/worktrees/${id}/unlock`);
      const { trashId, warning } = await api.delete<Removal>(`/worktrees/${id}?force=${force}`);
      setObstacle(null);
      toast(`Removed ${name}${warning ? `. ${warning}` : ""}`, { label: "Undo", run: () => restore(trashId) });
    } catch (error) {
      if (error instanceof ApiError) setObstacle(error);
      else toastError(error);
    }
  });

  const close = (): void => setObstacle(null);
  const way = {
    needs_force: ["Remove anyway", { force: true }],
    locked: ["Unlock and remove", { unlock: true }],
  } as const;
  const [label, options] = obstacle && obstacle.code in way ? way[obstacle.code as keyof typeof way] : [];
  const dialog = obstacle && (
    <Modal title={`Remove ${name}?`} onClose={close}>
      <Notice>{obstacle.message}</Notice>
      {options && (
        <p class="text-sm text-muted">
          Its sessions end. Every file and commit stays in the trash for {TRASH_DAYS} days, and can be restored.
        </p>
      )}
      <Actions>
        <Button autofocus onClick={close}>Keep it</Button>
        {options && <Button variant="danger" busy={remove.busy} onClick={() => remove.run(options)}>{label}</Button>}
      </Actions>
    </Modal>
  );
  return { run: () => void remove.run({}), busy: remove.busy, dialog };
}
