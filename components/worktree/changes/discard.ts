// Discarding a file or a hunk from the diff. It asks no question, since it can be undone.

import type { Discard } from "../../../protocol/turns.ts";
import { makeVisible } from "../../../protocol/visible.ts";
import type { DaemonApi } from "../../client/api.ts";
import { toast, toastError } from "../../ui/toast.tsx";

export function discard(api: DaemonApi, worktreeId: string, what: Discard): Promise<void> {
  const name = makeVisible(what.path);
  return api.turns.discard(worktreeId, what).then(({ undoId, skipped }) => {
    if (skipped.length > 0) return toastError(`${name} was left as it is, since that could not be undone`);
    const run = (): unknown => api.turns.undo(worktreeId, undoId).then(() => toast(`${name} is as it was`));
    toast(what.hunk ? `Discarded a hunk of ${name}` : `Discarded ${name}`, { label: "Undo", run });
  }, toastError);
}
