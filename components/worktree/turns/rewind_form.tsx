// Rewind: says what goes back before it does, and offers Undo afterwards.

import type { VNode } from "preact";
import type { Turn } from "../../../protocol/turns.ts";
import { useApi } from "../../client/live.ts";
import { Button } from "../../ui/button.tsx";
import { Actions, Modal } from "../../ui/modal.tsx";
import { Notice } from "../../ui/notice.tsx";
import { toast } from "../../ui/toast.tsx";
import { useAction } from "../../ui/use_action.ts";
import { TurnCaveats } from "./caveats.tsx";
import { exceptionsOf } from "./restored.ts";

export function RewindForm({ turn, onClose }: { turn: Turn; onClose(): void }): VNode {
  const api = useApi();
  const rewind = useAction(async () => {
    const restored = await api.turns.rewind(turn.worktreeId, turn.id);
    const run = (): Promise<void> =>
      api.turns.undo(turn.worktreeId, restored.undoId).then(() => toast("Rewind undone"));
    onClose();
    toast(`Rewound. ${exceptionsOf(restored)}`.trim(), { label: "Undo", run });
  });
  return (
    <Modal title="Rewind to before this turn?" onClose={onClose}>
      {turn.prompt && <blockquote class="line-clamp-3 border-l-2 pl-3 text-sm wrap-anywhere">{turn.prompt}</blockquote>}
      <p class="text-sm text-muted">
        The files and commits go back, so all work since goes too. Ignored files and pushed or landed commits stay. The
        agent is told with your next prompt. You can undo this on the worktree's page.
      </p>
      <TurnCaveats turn={{ caveats: turn.caveats.filter((it) => it === "missed_start") }} />
      <Notice>{rewind.error}</Notice>
      <Actions>
        <Button autofocus onClick={onClose}>Cancel</Button>
        <Button variant="primary" busy={rewind.busy} onClick={() => rewind.run()}>Rewind</Button>
      </Actions>
    </Modal>
  );
}
