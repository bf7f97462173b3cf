// The frame in which a worktree's page shows one of its scripts.

import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";

export interface PanelHeading {
  title: string;
  icon: LucideIcon;
  iconClass: string;
}

interface Props extends PanelHeading {
  label: string;
  hint?: string | false;
  children: ComponentChildren;
}

export function ScriptPanel({ label, title, icon: Icon, iconClass, hint, children }: Props): VNode {
  return (
    <section
      aria-label={label}
      class="flex max-h-[70%] shrink-0 flex-col gap-3 overflow-y-auto border-b bg-surface p-3 last:max-h-none last:shrink"
    >
      <div>
        <h2 class="flex items-center gap-2 text-sm font-semibold">
          <Icon size={16} class={iconClass} /> {title}
        </h2>
        {hint && <p class="mt-1 line-clamp-3 text-sm text-muted wrap-anywhere">{hint}</p>}
      </div>
      {children}
    </section>
  );
}
