// The lines that a change adds and removes.

import type { VNode } from "preact";
import { numeral } from "./words.ts";

export function LineCounts({ added, removed }: { added: number; removed: number }): VNode {
  return (
    <span class="flex shrink-0 gap-1.5 text-xs font-medium tabular-nums empty:hidden">
      {added > 0 && <span class="text-accent">+{numeral(added)}</span>}
      {removed > 0 && <span class="text-danger">−{numeral(removed)}</span>}
    </span>
  );
}
