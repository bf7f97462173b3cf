// A changed picture, before and after.

import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { FileChange, Scope } from "../../../protocol/changes.ts";
import { useApi } from "../../client/live.ts";

/** Only a guess, by the name. The daemon goes by the bytes. */
export function isPicture({ path, content }: FileChange): boolean {
  return content === "binary" && /\.(png|jpe?g|gif|webp)$/i.test(path);
}

export function Pictures({ worktreeId, file, scope }: { worktreeId: string; file: FileChange; scope: Scope }): VNode {
  const api = useApi();
  const { path, version, oldKind, kind } = file;
  const urlOf = (side: "old" | "new"): string =>
    api.review.pictureUrl(worktreeId, { ...scope, path, side, stamp: version });
  return (
    <div key={version} class="grid auto-cols-fr grid-flow-col divide-x">
      {oldKind && <Picture label="Before" url={urlOf("old")} />}
      {kind && <Picture label="After" url={urlOf("new")} />}
    </div>
  );
}

export function Picture({ label, url }: { label: string; url: string }): VNode {
  const [note, setNote] = useState("");
  const image = useRef<HTMLImageElement>(null);
  function measure(): void {
    const { complete, naturalWidth, naturalHeight } = image.current!;
    if (complete) setNote(naturalWidth ? `${naturalWidth} × ${naturalHeight}` : "too large to show, or not a picture");
  }
  // A picture that the server drew may have loaded before this script did.
  useLayoutEffect(measure, [url]);
  return (
    <figure class="flex min-w-0 flex-col items-center gap-2 p-3">
      <figcaption class="text-center text-xs text-muted wrap-anywhere">{label}{note && ` · ${note}`}</figcaption>
      <img
        ref={image}
        src={url}
        alt={label}
        loading="lazy"
        onLoad={measure}
        onError={measure}
        class="max-h-[70dvh] max-w-full border bg-[repeating-conic-gradient(var(--color-line)_0_25%,transparent_0_50%)] bg-size-[16px_16px]"
      />
    </figure>
  );
}
