// What the page has to say in place: an error, a hint, or that there is nothing here yet.

import { CircleAlert, Info, type LucideIcon } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { type Tone, TONES } from "./badge.tsx";

/** Renders nothing without children, so it can be given an error that may be null. */
export function Notice({ tone = "danger", children }: { tone?: Tone; children: ComponentChildren }): VNode | null {
  if (!children) return null;
  const Icon = tone === "danger" ? CircleAlert : Info;
  return (
    <div role={tone === "danger" ? "alert" : "status"} class={`flex gap-2 rounded-md px-3 py-2 text-sm ${TONES[tone]}`}>
      <Icon size={16} class="mt-0.5" />
      <div class="min-w-0 flex-1 whitespace-pre-wrap wrap-anywhere">
        {typeof children === "string" ? withCode(children) : children}
      </div>
    </div>
  );
}

/** The daemon's messages put a command in backticks. */
function withCode(message: string): ComponentChildren {
  return message.split(/`([^`\n]+)`/).map((part, at) =>
    at % 2 ? <code key={at} class="font-mono text-[0.9em]">{part}</code> : part
  );
}

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  /** What to do next. */
  hint: ComponentChildren;
  /** The button that does it. */
  children?: ComponentChildren;
}

export function Empty({ icon: Icon, title, hint, children }: EmptyProps): VNode {
  return (
    <div class="m-auto flex max-w-md flex-col items-center gap-1.5 px-4 py-10 text-center">
      <span class="mb-1.5 rounded-full bg-sunken p-3 text-muted">
        <Icon size={20} />
      </span>
      <p class="font-medium">{title}</p>
      <p class="text-sm text-muted wrap-anywhere">{hint}</p>
      {children && <div class="mt-3 flex flex-wrap justify-center gap-2">{children}</div>}
    </div>
  );
}
