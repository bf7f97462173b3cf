// Says why a turn's changes may not be exactly its own.

import { Info } from "lucide-preact";
import type { VNode } from "preact";
import type { Turn, TurnCaveat } from "../../../protocol/turns.ts";

const SENTENCES: Record<TurnCaveat, string> = {
  missed_start: "The start of this turn was missed, so its changes may be incomplete or include earlier ones.",
  missed_end: "The end of this turn was missed, so later changes may be included.",
  later_turns: "The next turns ran while Arboretum was stopped, and their changes are included.",
  overlap: "Another session worked here at the same time, and its changes are included.",
  setup: "Setup ran at the same time, and its changes are included.",
  unknown: "A checkpoint is missing, so what this turn changed is not known.",
};

export function TurnCaveats({ turn: { caveats } }: { turn: Pick<Turn, "caveats"> }): VNode | null {
  if (caveats.length === 0) return null;
  return (
    <p class="flex gap-1.5 text-xs text-muted">
      <Info size={14} class="mt-px" />
      {caveats.map((caveat) => SENTENCES[caveat]).join(" ")}
    </p>
  );
}
