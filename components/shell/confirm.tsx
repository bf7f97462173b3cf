// Asks before something that cannot be undone. Cancel has the focus, so that a second Enter does nothing.

import type { VNode } from "preact";
import { Button } from "../ui/button.tsx";
import { Actions, Modal } from "../ui/modal.tsx";
import type { Confirmation } from "./open_overlay.ts";

export function Confirm(
  { title, text, action, onClose }: Confirmation & { onClose(isConfirmed: boolean): void },
): VNode {
  return (
    <Modal title={title} onClose={() => onClose(false)}>
      <p class="text-sm text-muted">{text}</p>
      <Actions>
        <Button autofocus onClick={() => onClose(false)}>Cancel</Button>
        <Button variant="danger" onClick={() => onClose(true)}>{action}</Button>
      </Actions>
    </Modal>
  );
}
