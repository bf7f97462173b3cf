// The rewinds and discards of a worktree, each with its Undo. It is one line until it is opened.

import { ChevronRight, History, Undo2 } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Undo } from "../../../protocol/turns.ts";
import { useApi } from "../../client/live.ts";
import { useResource } from "../../client/use_resource.ts";
import { Age } from "../../ui/age.tsx";
import { Button } from "../../ui/button.tsx";
import { Modal } from "../../ui/modal.tsx";
import { Notice } from "../../ui/notice.tsx";
import { useAction } from "../../ui/use_action.ts";
import { count } from "../../ui/words.ts";
import { exceptionsOf } from "./restored.ts";

export function Undos({ worktreeId, initial }: { worktreeId: string; initial?: Undo[] }): VNode | null {
  const [isOpen, setOpen] = useState(false);
  const { data: undos = [] } = useResource(async (api) => (await api.turns.undos(worktreeId)).items, {
    key: worktreeId,
    topic: `turns:${worktreeId}`,
    initial,
  });
  const [latest] = undos;
  if (!latest) return null;
  return (
    <>
      <button
        type="button"
        onClick={() => setOpen(true)}
        class="flex min-h-8 shrink-0 items-center gap-2 border-b px-3 text-left text-sm text-muted -outline-offset-2 hover:bg-sunken touch:min-h-11"
      >
        <History size={14} />
        <span class="min-w-0 flex-1 truncate">{latest.state === "cut_short" && "Cut short: "}{latest.summary}</span>
        <span class="shrink-0 text-xs font-medium text-ink">{count(undos.length, "undo")}</span>
        <ChevronRight size={14} />
      </button>
      {isOpen && <UndoList worktreeId={worktreeId} undos={undos} onClose={() => setOpen(false)} />}
    </>
  );
}

function UndoList({ worktreeId, undos, onClose }: { worktreeId: string; undos: Undo[]; onClose(): void }): VNode {
  const api = useApi();
  // Each undo adds a row at the top, which would move the others under a second tap.
  const undo = useAction((id: string) => api.turns.undo(worktreeId, id).then(onClose));
  return (
    <Modal title="Undo a rewind or a discard" onClose={onClose}>
      <p class="text-sm text-muted">Undoing a rewind also takes back the work since. Every undo can be undone.</p>
      <Notice>{undo.error}</Notice>
      <ul class="divide-y border-t">
        {undos.map((it) => (
          <li key={it.id} class="flex items-center gap-3 py-2 text-sm">
            <div class="min-w-0 flex-1 wrap-anywhere">
              <p>
                {it.summary} <Age at={it.at} />
              </p>
              <p class="text-xs text-muted">
                {it.state === "cut_short" && "It was cut short, and may be half done. "}
                {exceptionsOf(it)}
              </p>
            </div>
            {it.state === "undone"
              ? <span class="px-3 text-xs text-muted">Undone</span>
              : (
                <Button icon={Undo2} class="shrink-0" disabled={undo.busy} onClick={() => undo.run(it.id)}>
                  Undo
                </Button>
              )}
          </li>
        ))}
      </ul>
    </Modal>
  );
}
