// The modals that any page can open, and the keys that open them.

import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { Confirm } from "./confirm.tsx";
import { closeOverlay, currentOverlay, openOverlay } from "./open_overlay.ts";
import { Palette } from "./palette/palette.tsx";
import { Shortcuts } from "./palette/shortcuts.tsx";
import { ProposalDialog } from "../worktree/repos/proposal.tsx";
import { RunSheet } from "../worktree/run/run_sheet.tsx";
import { AddRepo } from "../worktree/tasks/add_repo.tsx";
import { NewTask } from "../worktree/tasks/new_task.tsx";
import { useKeys } from "../ui/use_keys.ts";

/** Ctrl+K cuts a line in a terminal, so there the palette takes Cmd+K, or Ctrl+Shift+K, which no program can receive. */
function isPaletteKey({ key, metaKey, ctrlKey, shiftKey, target }: KeyboardEvent): boolean {
  const inTerminal = target instanceof Element && target.closest(".xterm") !== null;
  return key?.toLowerCase() === "k" && (metaKey || (ctrlKey && (shiftKey || !inTerminal)));
}

export function Overlays(): VNode | null {
  useKeys({
    n: () => openOverlay({ name: "newTask" }),
    "?": () => openOverlay({ name: "shortcuts" }),
    d: () => location.assign("/"),
  });
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      if (!isPaletteKey(event)) return;
      event.preventDefault();
      event.stopPropagation();
      openOverlay({ name: "palette" });
    }
    addEventListener("keydown", onKeyDown, true);
    return () => removeEventListener("keydown", onKeyDown, true);
  }, []);

  const overlay = currentOverlay.value;
  switch (overlay?.name) {
    case "newTask":
      return <NewTask repoId={overlay.repoId} onClose={closeOverlay} />;
    case "addRepo":
      return <AddRepo onClose={closeOverlay} />;
    case "proposal":
      return <ProposalDialog {...overlay} onClose={closeOverlay} />;
    case "run":
      return <RunSheet key={overlay.worktreeId} {...overlay} onClose={closeOverlay} />;
    case "palette":
      return <Palette onClose={closeOverlay} />;
    case "shortcuts":
      return <Shortcuts onClose={closeOverlay} />;
    case "confirm":
      return <Confirm {...overlay} onClose={(isConfirmed) => (closeOverlay(), overlay.decide(isConfirmed))} />;
    default:
      return null;
  }
}
