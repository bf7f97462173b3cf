// The images that will go with the prompt.

import { LoaderCircle, X } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { useApi } from "../../client/live.ts";
import type { DraftImages } from "./use_images.ts";

export function Thumbnails({ images: { ids, uploads, remove } }: { images: DraftImages }): VNode | null {
  const api = useApi();
  if (ids.length + uploads.length === 0) return null;
  return (
    <div role="group" aria-label="Attached images" class="flex shrink-0 gap-2 overflow-x-auto">
      {ids.map((id, index) => (
        <Tile key={id} label={`Remove image ${index + 1}`} onRemove={() => remove([id])}>
          <img src={api.images.url(id)} alt="" class="size-full object-cover" />
        </Tile>
      ))}
      {uploads.map(({ name, cancel }, index) => (
        <Tile key={index} label={`Cancel the upload of ${name}`} onRemove={cancel}>
          <span role="status" aria-label="Uploading" class="grid size-full place-items-center text-muted">
            <LoaderCircle size={16} class="animate-spin" />
          </span>
        </Tile>
      ))}
    </div>
  );
}

function Tile({ label, onRemove, children }: { label: string; onRemove(): void; children: ComponentChildren }): VNode {
  return (
    <button
      type="button"
      aria-label={label}
      class="relative size-14 shrink-0 overflow-hidden rounded-md border bg-sunken -outline-offset-2"
      onClick={onRemove}
    >
      {children}
      <X size={18} class="absolute top-0.5 right-0.5 rounded-full bg-terminal/75 p-0.5 text-terminal-ink" />
    </button>
  );
}
