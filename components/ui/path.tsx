// A path on one line. A long one loses its start, since its end is what tells it apart.

import type { VNode } from "preact";

export function Path({ path, class: extra = "" }: { path: string; class?: string }): VNode {
  return (
    <span dir="rtl" title={path} class={`truncate text-left ${extra}`}>
      <bdi dir="ltr">{path}</bdi>
    </span>
  );
}
