// A state in a word, with an icon so that colour never carries it alone.

import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";

export const TONES = {
  neutral: "bg-sunken text-muted",
  accent: "bg-accent-soft text-accent",
  attention: "bg-attention-soft text-attention",
  danger: "bg-danger-soft text-danger",
} as const;

export type Tone = keyof typeof TONES;

interface BadgeProps {
  tone?: Tone;
  icon?: LucideIcon;
  title?: string;
  children: ComponentChildren;
}

export function Badge({ tone = "neutral", icon: Icon, title, children }: BadgeProps): VNode {
  return (
    <span
      title={title}
      class={`inline-flex h-5 max-w-full shrink-0 items-center gap-1 rounded-full px-2 text-xs font-medium ${
        TONES[tone]
      }`}
    >
      {Icon && <Icon size={12} />}
      <span class="truncate">{children}</span>
    </span>
  );
}

export function Key({ children }: { children: ComponentChildren }): VNode {
  return (
    <kbd class="rounded border border-current/30 px-1 font-sans text-[11px] leading-4 touch:hidden">{children}</kbd>
  );
}
