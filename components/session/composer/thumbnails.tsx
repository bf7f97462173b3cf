// The images and files that will go with the prompt, and the hidden input that picks them.

import { FileText, LoaderCircle, X } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import type { DaemonApi } from "../../client/api.ts";
import { fileNameOf } from "./upload_ids.ts";
import type { DraftUploads } from "./use_uploads.ts";

export function Thumbnails({ api, draft }: { api: DaemonApi; draft: DraftUploads }): VNode {
  const { ids, uploads, picker, add, remove } = draft;
  const images = ids.filter((id) => !fileNameOf(id));
  return (
    <>
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        onChange={({ currentTarget }) => {
          add([...currentTarget.files ?? []]);
          currentTarget.value = "";
        }}
      />
      {ids.length + uploads.length > 0 && (
        <div role="group" aria-label="Attached images and files" class="flex shrink-0 gap-2 overflow-x-auto">
          {images.map((id, index) => (
            <Tile
              key={id}
              label={`Remove image ${index + 1}`}
              onRemove={() => remove([id])}
            >
              <img src={api.images.url(id)} alt="" class="size-14 object-cover" />
            </Tile>
          ))}
          {ids.filter(fileNameOf).map((id) => (
            <Tile
              key={id}
              label={`Remove ${fileNameOf(id)}`}
              onRemove={() => remove([id])}
            >
              <span class="flex max-w-48 items-center gap-1.5 pr-6 pl-2.5 text-xs">
                <FileText size={16} class="text-muted" />
                <span class="truncate">{fileNameOf(id)}</span>
              </span>
            </Tile>
          ))}
          {uploads.map(({ name, cancel }, index) => (
            <Tile key={index} label={`Cancel the upload of ${name}`} onRemove={cancel}>
              <span role="status" aria-label="Uploading" class="grid size-14 place-items-center text-muted">
                <LoaderCircle size={16} class="animate-spin" />
              </span>
            </Tile>
          ))}
        </div>
      )}
    </>
  );
}

function Tile({ label, onRemove, children }: { label: string; onRemove(): void; children: ComponentChildren }): VNode {
  return (
    <button
      type="button"
      aria-label={label}
      class="relative h-14 shrink-0 overflow-hidden rounded-md border bg-sunken -outline-offset-2"
      onClick={onRemove}
    >
      {children}
      <X size={18} class="absolute top-0.5 right-0.5 rounded-full bg-terminal/75 p-0.5 text-terminal-ink" />
    </button>
  );
}
