// One choice among a few views.

import type { ComponentChildren, VNode } from "preact";

interface TabsProps<Id> {
  label: string;
  tabs: { id: Id; label: ComponentChildren }[];
  current: Id;
  onSelect(id: Id): void;
}

export function Tabs<Id extends string>({ label, tabs, current, onSelect }: TabsProps<Id>): VNode {
  function onKeyDown(event: KeyboardEvent, index: number): void {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step) return;
    const next = (index + step + tabs.length) % tabs.length;
    const buttons = (event.currentTarget as HTMLElement).parentElement?.querySelectorAll("button");
    buttons?.[next]?.focus();
    buttons?.[next]?.click();
  }

  return (
    <div role="tablist" aria-label={label} class="flex">
      {tabs.map(({ id, label }, index) => (
        <button
          key={id}
          type="button"
          role="tab"
          aria-selected={id === current}
          tabIndex={id === current ? 0 : -1}
          onClick={() => onSelect(id)}
          onKeyDown={(event) => onKeyDown(event, index)}
          class="flex min-h-9 items-center justify-center gap-1.5 border-b-2 border-transparent px-3 text-sm font-medium text-muted -outline-offset-2 hover:text-ink aria-selected:border-accent aria-selected:text-ink max-sm:flex-1 max-sm:px-2 touch:min-h-11"
        >
          {label}
        </button>
      ))}
    </div>
  );
}
