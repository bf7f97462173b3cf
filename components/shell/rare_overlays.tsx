// The modals that are fetched only when they are opened. None of them is typed into straight after a key.

import type { VNode } from "preact";
import { ProposalDialog } from "../worktree/repos/proposal.tsx";
import { RunSheet } from "../worktree/run/run_sheet.tsx";
import { AddRepo } from "../worktree/tasks/add_repo.tsx";
import { closeOverlay, type Overlay } from "./open_overlay.ts";
import { Shortcuts } from "./palette/shortcuts.tsx";

export function RareOverlay({ overlay }: { overlay: Overlay }): VNode | null {
  switch (overlay.name) {
    case "addRepo":
      return <AddRepo onClose={closeOverlay} />;
    case "proposal":
      return <ProposalDialog {...overlay} onClose={closeOverlay} />;
    case "run":
      return <RunSheet key={overlay.worktreeId} {...overlay} onClose={closeOverlay} />;
    case "shortcuts":
      return <Shortcuts onClose={closeOverlay} />;
    default:
      return null;
  }
}
