// The images of a draft. Each is uploaded as it is attached, so a reload needs to remember only its id.

import { useEffect, useRef, useState } from "preact/hooks";
import { MAX_IMAGE_BYTES } from "../../../protocol/limits.ts";
import type { DaemonApi } from "../../client/api.ts";
import { useApi } from "../../client/live.ts";
import { useStored } from "../../ui/use_stored.ts";
import { imagesKey } from "./drafts.ts";
import { shrink } from "./shrink.ts";

/** Given this list, iOS hands over a HEIC photo as a JPEG. */
export const IMAGE_TYPES = "image/png,image/jpeg,image/gif,image/webp";

const NONE: string[] = [];

/** A file that is still on its way. One that fails for good leaves the list, and `error` says why. */
export interface Upload {
  name: string;
  cancel(): void;
}

export interface DraftImages {
  ids: string[];
  uploads: Upload[];
  /** A file is being held over the page. */
  dragging: boolean;
  error: string | null;
  add(files: File[]): Promise<void>;
  remove(ids: string[]): void;
}

/** Also takes the files that are pasted or dropped anywhere on the page. */
export function useImages(sessionId: string): DraftImages {
  const api = useApi();
  const [ids, store] = useStored(imagesKey(sessionId), NONE);
  const [uploads, setUploads] = useState<Upload[]>([]);
  const [error, setError] = useState<string | null>(null);
  // An upload outlasts the render that started it.
  const latest = useRef(ids);
  latest.current = ids;
  const setIds = (next: string[]): void => store(latest.current = next.length > 0 ? next : NONE);

  async function add(files: File[]): Promise<void> {
    setError(null);
    // One after another, so that they keep their order.
    for (const send of files.map(enqueue)) await send();
  }

  /** Lists the file at once, and returns the function that sends it. */
  function enqueue(file: File): () => Promise<void> {
    const cancelled = new AbortController();
    const unlist = (): void => setUploads((all) => all.filter((other) => other !== listed));
    const listed: Upload = { name: file.name, cancel: () => cancelled.abort() };
    cancelled.signal.addEventListener("abort", unlist);
    setUploads((all) => [...all, listed]);
    return () =>
      upload(api, file, cancelled.signal).then(
        (id) => setIds([...latest.current, id]),
        ({ message }: Error) => void (cancelled.signal.aborted || setError(`${file.name}: ${message}`)),
      ).finally(unlist);
  }

  function remove(gone: string[]): void {
    setError(null);
    setIds(latest.current.filter((id) => !gone.includes(id)));
  }

  return { ids, uploads, error, add, remove, dragging: useIncomingFiles(add) };
}

async function upload(api: DaemonApi, file: File, signal: AbortSignal): Promise<string> {
  const image = await shrink(file);
  // The daemon would refuse it too, but only after a slow link had carried it there.
  if (image.size > MAX_IMAGE_BYTES) {
    throw new Error(`Cannot attach the file: it is over ${MAX_IMAGE_BYTES / 2 ** 20} MiB`);
  }
  return (await api.images.upload(image, signal)).id;
}

/** Returns whether files are being dragged over the page. */
function useIncomingFiles(onFiles: (files: File[]) => void): boolean {
  const [dragging, setDragging] = useState(false);
  useEffect(() => {
    function take(event: Event, transfer: DataTransfer | null): void {
      setDragging(false);
      if (!transfer?.files.length) return;
      event.preventDefault();
      onFiles([...transfer.files]);
    }

    function onPaste(event: ClipboardEvent): void {
      // A spreadsheet or a document copies a picture of itself along with its text.
      if (!event.clipboardData?.types.includes("text/rtf")) take(event, event.clipboardData);
    }

    function onDragOver(event: DragEvent): void {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setDragging(true);
    }

    const listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    addEventListener("paste", onPaste, options);
    addEventListener("drop", (event) => take(event, event.dataTransfer), options);
    addEventListener("dragover", onDragOver, options);
    addEventListener("dragleave", ({ relatedTarget }) => relatedTarget ?? setDragging(false), options);
    return () => listening.abort();
  }, []);
  return dragging;
}
