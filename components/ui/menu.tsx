// The actions that do not earn a button of their own.

import { Ellipsis, type LucideIcon } from "lucide-preact";
import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { IconButton } from "./button.tsx";

export interface MenuItem {
  label: string;
  icon: LucideIcon;
  danger?: boolean;
  run(): void;
}

/** Falsy items are left out. */
export function Menu({ label, items }: { label: string; items: (MenuItem | false | null | undefined)[] }): VNode {
  const [open, setOpen] = useState(false);
  const root = useRef<HTMLDivElement>(null);
  const close = (): void => {
    setOpen(false);
    root.current?.querySelector("button")?.focus();
  };

  return (
    <div
      ref={root}
      class="relative shrink-0"
      onKeyDown={({ key }) => key === "Escape" && close()}
      onFocusOut={({ relatedTarget }) =>
        relatedTarget && !root.current?.contains(relatedTarget as Node) && setOpen(false)}
    >
      <IconButton icon={Ellipsis} label={label} aria-expanded={open} onClick={() => setOpen(!open)} />
      {open && <div class="fixed inset-0 z-20" onClick={close} />}
      {open && (
        <div class="absolute right-0 z-20 mt-1 flex w-max min-w-44 flex-col rounded-lg border bg-surface p-1 shadow-xl">
          {items.map((item) =>
            item && (
              <button
                key={item.label}
                type="button"
                class={`flex min-h-8 items-center gap-2 rounded-md px-2 text-sm font-normal hover:bg-sunken touch:min-h-11 ${
                  item.danger ? "text-danger" : "text-ink"
                }`}
                onClick={() => {
                  close();
                  item.run();
                }}
              >
                <item.icon size={16} class={item.danger ? "" : "text-muted"} />
                {item.label}
              </button>
            )
          )}
        </div>
      )}
    </div>
  );
}
