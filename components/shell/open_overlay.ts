// Which of the modals that any page can open is open.

import { type Signal, signal } from "@preact/signals";

type Overlay = { name: "newTask"; repoId?: string } | { name: "addRepo" | "palette" | "shortcuts" };

/** Only event handlers write it, so it stays empty on the server. */
export const currentOverlay: Signal<Overlay | null> = signal(null);

export function openOverlay(overlay: Overlay): void {
  currentOverlay.value = overlay;
}

export function closeOverlay(): void {
  currentOverlay.value = null;
}
