// The images and files of a draft. Each is uploaded as it is attached, so a reload needs to remember only its id.

import type { RefObject } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { MAX_FILE_BYTES, MAX_IMAGE_BYTES } from "../../../protocol/limits.ts";
import type { DaemonApi } from "../../client/api.ts";
import { useStored } from "../../ui/use_stored.ts";
import { shrink } from "./shrink.ts";

/** Given this list, iOS hands over a HEIC photo as a JPEG. */
const IMAGE_TYPES = "image/png,image/jpeg,image/gif,image/webp";

const NONE: string[] = [];

/** A file that is still on its way. One that fails for good leaves the list, and `error` says why. */
export interface Upload {
  name: string;
  cancel(): void;
}

export interface DraftUploads {
  ids: string[];
  uploads: Upload[];
  /** A file is being held over the page. */
  dragging: boolean;
  error: string | null;
  add(files: File[]): Promise<void>;
  /** For the one hidden `<input type="file">`, which `Thumbnails` renders. */
  picker: RefObject<HTMLInputElement>;
  pick(what: "images" | "files"): void;
  remove(ids: string[]): void;
}

/** `key` is where the ids are stored. It also takes the files that are pasted or dropped anywhere on the page. */
export function useUploads(api: DaemonApi, key: string): DraftUploads {
  const [ids, store] = useStored(key, NONE);
  const picker = useRef<HTMLInputElement>(null);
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

  function pick(what: "images" | "files"): void {
    if (picker.current) picker.current.accept = what === "images" ? IMAGE_TYPES : "";
    picker.current?.click();
  }

  return { ids, uploads, error, add, remove, picker, pick, dragging: useIncomingFiles(picker, add) };
}

async function upload(api: DaemonApi, file: File, signal: AbortSignal): Promise<string> {
  const isImage = file.type ? IMAGE_TYPES.split(",").includes(file.type) : /\.(png|jpe?g|gif|webp)$/i.test(file.name);
  const [body, maxBytes] = isImage ? [await shrink(file), MAX_IMAGE_BYTES] : [file, MAX_FILE_BYTES];
  // The daemon would refuse it too, but only after a slow link had carried it there.
  if (body.size > maxBytes) throw new Error(`Cannot attach the file: it is over ${maxBytes / 2 ** 20} MiB`);
  // A folder that was dropped passes for a file until it is read, and would then look like a lost connection.
  await body.slice(0, 1).arrayBuffer().catch(() =>
    Promise.reject(new Error("Cannot attach it: it cannot be read as a file"))
  );
  return (await (isImage ? api.images.upload(body, signal) : api.prompts.upload(file, signal))).id;
}

/** Returns whether files are being dragged over the page. While a dialog is open, only an `owner` inside it takes them. */
function useIncomingFiles(owner: RefObject<Element>, onFiles: (files: File[]) => void): boolean {
  const [dragging, setDragging] = useState(false);
  const latest = useRef(onFiles);
  latest.current = onFiles;
  useEffect(() => {
    const isInFront = (): boolean => (document.querySelector("dialog[open]") ?? document).contains(owner.current);

    function take(event: Event, transfer: DataTransfer | null): void {
      setDragging(false);
      if (!transfer?.files.length) return;
      event.preventDefault();
      if (isInFront()) latest.current([...transfer.files]);
    }

    function onPaste(event: ClipboardEvent): void {
      // A spreadsheet or a document copies a picture of itself along with its text.
      if (!event.clipboardData?.types.includes("text/rtf")) take(event, event.clipboardData);
    }

    function onDragOver(event: DragEvent): void {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setDragging(isInFront());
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
