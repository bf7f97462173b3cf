// The row above a run of lines. It shows the unchanged lines that are left out there, and discards the hunk below it.

import { Undo2, UnfoldVertical } from "lucide-preact";
import type { VNode } from "preact";
import type { LineRange } from "../../../protocol/changes.ts";
import { makeVisible } from "../../../protocol/visible.ts";
import { Button } from "../../ui/button.tsx";
import { count } from "../../ui/words.ts";

/** How many lines one press shows at each end of a gap. */
const STEP_LINES = 20;

interface Props {
  /** The enclosing function. */
  heading?: string;
  hidden?: LineRange;
  /** No lines follow it. */
  isLast?: boolean;
  onReveal?(ranges: LineRange[]): void;
  onDiscard?(): void;
}

export function HunkBar({ heading = "", hidden, isLast = false, onReveal, onDiscard }: Props): VNode {
  return (
    <div class="flex min-h-6 items-center bg-ground text-xs text-muted">
      {hidden
        ? (
          <button
            type="button"
            title="Show more context"
            onClick={() => onReveal?.(nextToShow(hidden, isLast))}
            class="flex min-h-7 min-w-0 flex-1 items-center gap-2 px-3 -outline-offset-2 hover:bg-sunken hover:text-ink touch:min-h-11"
          >
            <UnfoldVertical size={14} />
            <span class="shrink-0">{count(hidden[1] - hidden[0] + 1, "unchanged line")}</span>
            <span class="truncate font-mono">{makeVisible(heading)}</span>
          </button>
        )
        : <span class="min-w-0 flex-1 truncate px-3 font-mono">{makeVisible(heading)}</span>}
      {onDiscard && (
        <Button
          variant="ghost"
          icon={Undo2}
          class="shrink-0 rounded-none text-xs not-touch:min-h-7"
          onClick={onDiscard}
        >
          <span>
            Discard<span class="@max-lg:sr-only">hunk</span>
          </span>
        </Button>
      )}
    </div>
  );
}

/** The ends of the gap that border on lines in view. */
function nextToShow([first, last]: LineRange, isLast: boolean): LineRange[] {
  if (last - first < 2 * STEP_LINES) return [[first, last]];
  const [top, bottom]: [LineRange, LineRange] = [[first, first + STEP_LINES - 1], [last - STEP_LINES + 1, last]];
  return isLast ? [top] : first === 1 ? [bottom] : [top, bottom];
}
