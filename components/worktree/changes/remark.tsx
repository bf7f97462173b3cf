// What a file's lines cannot say, in their place.

import type { ComponentChildren, VNode } from "preact";

export function Remark({ children }: { children: ComponentChildren }): VNode {
  return <p class="flex flex-wrap items-center justify-center gap-2 p-3 text-center text-sm text-muted">{children}</p>;
}
