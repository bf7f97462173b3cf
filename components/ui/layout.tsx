// The boxes that pages are laid out with.

import type { ComponentChildren, VNode } from "preact";

interface Titled {
  title: ComponentChildren;
  actions?: ComponentChildren;
  children?: ComponentChildren;
}

/** A scrolling page of readable width, under its heading. A `wide` one has room for two columns at a desk. */
export function PageBody({ title, actions, wide, children }: Titled & { wide?: boolean }): VNode {
  return (
    <div class="relative min-h-0 flex-1 overflow-y-auto">
      <div
        class={`mx-auto flex max-w-4xl flex-col gap-6 px-3 pt-4 pb-10 sm:px-6 lg:pt-6 ${wide ? "xl:max-w-400" : ""}`}
      >
        <header class="flex min-h-8 items-center gap-2">
          <h1 class="min-w-0 flex-1 truncate text-lg font-semibold">{title}</h1>
          {actions}
        </header>
        {children}
      </div>
    </div>
  );
}

export function Section({ id, title, actions, children }: Titled & { id?: string }): VNode {
  return (
    <section id={id} class="flex min-w-0 flex-col gap-2">
      <div class="flex min-h-8 items-center gap-1">
        <h2 class="flex min-w-0 flex-1 items-center gap-2 text-sm font-semibold">{title}</h2>
        {actions}
      </div>
      {children}
    </section>
  );
}

/** A bordered surface, with a line between its children. */
export function Card({ class: extra = "", children }: { class?: string; children: ComponentChildren }): VNode {
  return <div class={`min-w-0 divide-y rounded-lg border bg-surface ${extra}`}>{children}</div>;
}

/** One line of a card. */
export function Row({ class: extra = "", children }: { class?: string; children: ComponentChildren }): VNode {
  return <div class={`flex min-h-11 items-center gap-3 px-3 py-2 ${extra}`}>{children}</div>;
}

export function Code({ children }: { children: ComponentChildren }): VNode {
  return (
    <code class="inline-block max-w-full rounded bg-sunken px-1 font-mono text-[0.9em] text-ink wrap-anywhere">
      {children}
    </code>
  );
}
