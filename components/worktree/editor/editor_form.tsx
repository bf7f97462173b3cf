// Choosing the editor that this browser opens worktrees in.

import type { VNode } from "preact";
import { Button } from "../../ui/button.tsx";
import { Modal } from "../../ui/modal.tsx";
import { type Editor, EDITORS } from "./links.ts";

export function EditorForm({ onChoose, onClose }: { onChoose(editor: Editor): void; onClose(): void }): VNode {
  return (
    <Modal title="Open in editor" onClose={onClose}>
      <p class="text-sm text-muted">This browser remembers your choice.</p>
      <div class="grid grid-cols-3 gap-2">
        {(Object.keys(EDITORS) as Editor[]).map((editor, index) => (
          <Button
            key={editor}
            autofocus={index === 0}
            onClick={() => onChoose(editor)}
          >
            {EDITORS[editor]}
          </Button>
        ))}
      </div>
    </Modal>
  );
}
