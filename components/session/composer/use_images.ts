// The images of a draft. Each is uploaded as it is attached, so a reload needs to remember only its id.

import { useEffect, useRef, useState } from "preact/hooks";
import { MAX_IMAGE_BYTES } from "../../../protocol/limits.ts";
import { api } from "../../client/api.ts";
import { useStored } from "../../ui/use_stored.ts";
import { shrink } from "./shrink.ts";

/** Given this list, iOS hands over a HEIC photo as a JPEG. */
export const IMAGE_TYPES = "image/png,image/jpeg,image/gif,image/webp";

const NONE: string[] = [];

export interface DraftImages {
  ids: string[];
  /** How many are still on their way. */
  uploading: number;
  /** A file is being held over the page. */
  dragging: boolean;
  error: string | null;
  add(files: File[]): Promise<void>;
  remove(ids: string[]): void;
}

/** Also takes the files that are pasted or dropped anywhere on the page. */
export function useImages(sessionId: string): DraftImages {
  const [ids, store] = useStored(`draft.${sessionId}.images`, NONE);
  const [uploading, setUploading] = useState(0);
  const [error, setError] = useState<string | null>(null);
  // An upload outlasts the render that started it.
  const latest = useRef(ids);
  latest.current = ids;
  const setIds = (next: string[]): void => store(latest.current = next.length > 0 ? next : NONE);

  async function add(files: File[]): Promise<void> {
    setError(null);
    setUploading((count) => count + files.length);
    for (const file of files) {
      await upload(file).then(
        (id) => setIds([...latest.current, id]),
        ({ message }: Error) => setError(`${file.name}: ${message}`),
      );
      setUploading((count) => count - 1);
    }
  }

  function remove(gone: string[]): void {
    setError(null);
    setIds(latest.current.filter((id) => !gone.includes(id)));
  }

  return { ids, uploading, error, add, remove, dragging: useIncomingFiles(add) };
}

async function upload(file: File): Promise<string> {
  const image = await shrink(file);
  // The daemon would refuse it too, but only after a slow link had carried it there.
  if (image.size > MAX_IMAGE_BYTES) {
    throw new Error(`Cannot attach the file: it is over ${MAX_IMAGE_BYTES / 2 ** 20} MiB`);
  }
  return (await api.post<{ id: string }>("/images", image)).id;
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
