// The actions that do not earn a button of their own.

import { Ellipsis, type LucideIcon } from "lucide-preact";
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { IconButton } from "./button.tsx";
import { moveFocus } from "./use_keys.ts";

export interface MenuItem {
  label: string;
  icon: LucideIcon;
  danger?: boolean;
  run(): void;
}

interface MenuProps {
  label: string;
  icon?: LucideIcon;
  /** For a button at the bottom left of the screen. */
  opensUp?: boolean;
  /** Falsy ones are left out. */
  items: (MenuItem | false | null | undefined)[];
}

export function Menu({ label, icon = Ellipsis, opensUp, items }: MenuProps): VNode {
  const [open, setOpen] = useState(false);
  const root = useRef<HTMLDivElement>(null);
  const close = (): void => {
    setOpen(false);
    root.current?.querySelector("button")?.focus();
  };

  // The last rows of a page have no room below them.
  useLayoutEffect(() => void (open && root.current?.lastElementChild?.scrollIntoView({ block: "nearest" })), [open]);

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === "Escape") close();
    else if (open) moveFocus(event, "button");
  }

  return (
    <div
      ref={root}
      class="relative shrink-0"
      onKeyDown={onKeyDown}
      onFocusOut={({ relatedTarget }) =>
        relatedTarget && !root.current?.contains(relatedTarget as Node) && setOpen(false)}
    >
      <IconButton icon={icon} label={label} aria-expanded={open} onClick={() => setOpen(!open)} />
      {open && <div class="fixed inset-0 z-20" onClick={close} />}
      {open && (
        <div
          class={`absolute z-20 flex w-max max-w-[min(24rem,90vw)] scroll-mb-2 min-w-44 flex-col rounded-lg border bg-surface p-1 shadow-xl ${
            opensUp ? "bottom-full left-0 mb-2" : "right-0 mt-1"
          }`}
        >
          {items.map((item, index) =>
            item && (
              <button
                key={item.label + index}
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
                <span class="truncate">{item.label}</span>
              </button>
            )
          )}
        </div>
      )}
    </div>
  );
}
