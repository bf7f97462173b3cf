// The modals that any page can open, and the keys that open them.

import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { useLive } from "../client/live.ts";
import { Confirm } from "./confirm.tsx";
import { navigate } from "./navigate.ts";
import { closeOverlay, currentOverlay, openOverlay, type Overlay } from "./open_overlay.ts";
import { Palette } from "./palette/palette.tsx";
import { NewTask } from "../worktree/tasks/new_task.tsx";
import { useModule } from "../ui/text/use_module.ts";
import { useKeys } from "../ui/use_keys.ts";

/** Ctrl+K cuts a line in a terminal, so there the palette takes Cmd+K, or Ctrl+Shift+K, which no program can receive. */
function isPaletteKey({ key, metaKey, ctrlKey, shiftKey, target }: KeyboardEvent): boolean {
  const inTerminal = target instanceof Element && target.closest(".xterm") !== null;
  return key?.toLowerCase() === "k" && (metaKey || (ctrlKey && (shiftKey || !inTerminal)));
}

export function Overlays(): VNode | null {
  const { repos } = useLive();
  useKeys({
    n: () => openOverlay({ name: "newTask" }),
    "?": () => openOverlay({ name: "shortcuts" }),
    d: () => navigate("/"),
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
      if (repos.value.length === 0) return <Fetched overlay={{ name: "addRepo" }} />;
      return <NewTask repoId={overlay.repoId} onClose={closeOverlay} />;
    case "palette":
      return <Palette onClose={closeOverlay} />;
    case "confirm":
      return <Confirm {...overlay} onClose={(isConfirmed) => (closeOverlay(), overlay.decide(isConfirmed))} />;
    default:
      return overlay && <Fetched overlay={overlay} />;
  }
}

const loadRare = (): Promise<typeof import("./rare_overlays.tsx")> => import("./rare_overlays.tsx");

function Fetched({ overlay }: { overlay: Overlay }): VNode | null {
  const rare = useModule(loadRare);
  return rare ? <rare.RareOverlay overlay={overlay} /> : null;
}
