// The images that will go with the prompt.

import { LoaderCircle, X } from "lucide-preact";
import type { VNode } from "preact";
import { API_PREFIX } from "../../../protocol/rest.ts";
import type { DraftImages } from "./use_images.ts";

const TILE = "size-14 shrink-0 overflow-hidden rounded-md border bg-sunken";

export function Thumbnails({ images: { ids, uploading, remove } }: { images: DraftImages }): VNode | null {
  if (ids.length + uploading === 0) return null;
  return (
    <div role="group" aria-label="Attached images" class="flex shrink-0 gap-2 overflow-x-auto">
      {ids.map((id, index) => (
        <button
          key={id}
          type="button"
          aria-label={`Remove image ${index + 1}`}
          class={`relative -outline-offset-2 ${TILE}`}
          onClick={() => remove([id])}
        >
          <img src={`${API_PREFIX}/images/${id}`} alt="" class="size-full object-cover" />
          <X size={18} class="absolute top-0.5 right-0.5 rounded-full bg-terminal/75 p-0.5 text-terminal-ink" />
        </button>
      ))}
      {uploading > 0 && (
        <div role="status" aria-label="Uploading" class={`grid place-items-center text-muted ${TILE}`}>
          <LoaderCircle size={16} class="animate-spin" />
        </div>
      )}
    </div>
  );
}
