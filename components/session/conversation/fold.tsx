// One line that opens on its details. They are not rendered until then, so a page of them costs little.

import { ChevronRight, type LucideIcon } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";

interface Props {
  icon: LucideIcon;
  name: string;
  summary?: ComponentChildren;
  /** At the end of the line. */
  status?: ComponentChildren;
  children: ComponentChildren;
}

export function Fold({ icon: Icon, name, summary, status, children }: Props): VNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
        class="-mx-1.5 flex min-h-7 w-[calc(100%+0.75rem)] items-center gap-2 rounded-md px-1.5 text-left text-muted hover:bg-sunken touch:min-h-11"
      >
        <Icon size={14} />
        <span class="max-w-1/2 shrink-0 truncate font-medium text-ink">{name}</span>
        <span class="min-w-0 flex-1 truncate">{summary}</span>
        {status}
        <ChevronRight size={14} class={`transition-transform ${isOpen ? "rotate-90" : ""}`} />
      </button>
      {isOpen && <div class="flex min-w-0 flex-col gap-2 pt-1 pb-2 sm:pl-5.5">{children}</div>}
    </>
  );
}
