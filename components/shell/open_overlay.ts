// Which of the modals that any page can open is open.

import { type Signal, signal } from "@preact/signals";
import type { Proposal } from "../../protocol/proposal.ts";
import type { Repo } from "../../protocol/worktrees.ts";

export interface Confirmation {
  title: string;
  /** What will be lost. */
  text: string;
  /** The label of the button that goes ahead. */
  action: string;
}

export type Overlay =
  | { name: "newTask"; repoId?: string }
  | { name: "proposal"; repo: Repo; proposal: Proposal; onAccepted?(): void }
  | { name: "run"; worktreeId: string; starts?: boolean }
  | ({ name: "confirm"; decide(isConfirmed: boolean): void } & Confirmation)
  | { name: "addRepo" | "palette" | "shortcuts" };

/** Only event handlers write it, so it stays empty on the server. */
export const currentOverlay: Signal<Overlay | null> = signal(null);

export function openOverlay(overlay: Overlay): void {
  currentOverlay.value = overlay;
}

export function closeOverlay(): void {
  currentOverlay.value = null;
}

/** Resolves with whether the user wants to go ahead. */
export function askFirst(confirmation: Confirmation): Promise<boolean> {
  return new Promise((decide) => openOverlay({ name: "confirm", ...confirmation, decide }));
}
