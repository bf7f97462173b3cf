// Sends prompts from a native text box. The daemon queues them until Claude is idle.

import { ArrowUp, ImagePlus, Square } from "lucide-preact";
import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import type { SessionSummary } from "../../../protocol/sessions.ts";
import { useApi, useLive } from "../../client/live.ts";
import { IconButton } from "../../ui/button.tsx";
import { TextArea } from "../../ui/field.tsx";
import { Notice } from "../../ui/notice.tsx";
import { toastError } from "../../ui/toast.tsx";
import { submits, useAction } from "../../ui/use_action.ts";
import { useKeys } from "../../ui/use_keys.ts";
import { useStored } from "../../ui/use_stored.ts";
import { textKey } from "./drafts.ts";
import { Queue } from "./queue.tsx";
import { Thumbnails } from "./thumbnails.tsx";
import { IMAGE_TYPES, useImages } from "./use_images.ts";

export function Composer({ session }: { session: SessionSummary }): VNode {
  const api = useApi();
  const [text, setText] = useStored(textKey(session.id), "");
  const images = useImages(session.id);
  const picker = useRef<HTMLInputElement>(null);
  const send = useAction(async () => {
    await api.sessions.prompt(session.id, { text, images: images.ids });
    setText("");
    images.remove(images.ids);
  });
  const canSend = !useLive().offline.value && images.uploads.length === 0 &&
    (text.trim() !== "" || images.ids.length > 0);
  const submit = submits(() => canSend && send.run());
  useKeys({ c: () => document.getElementById("prompt")?.focus() });

  function onKeyDown(event: KeyboardEvent): void {
    // A phone's keyboard has no Shift+Enter, so there Enter makes a line.
    const sends = event.ctrlKey || event.metaKey || !(event.shiftKey || matchMedia("(pointer: coarse)").matches);
    if (event.key === "Enter" && !event.isComposing && sends) submit(event);
    if (event.key === "Escape") (event.currentTarget as HTMLElement).blur();
  }

  return (
    <form
      class={`flex flex-col gap-2 rounded-md outline-offset-4 outline-accent ${
        images.dragging ? "outline-2 outline-dashed" : ""
      }`}
      onSubmit={submit}
    >
      <Queue session={session} />
      <Notice>{images.error ?? send.error}</Notice>
      <Thumbnails images={images} />
      <div class="flex items-end gap-2">
        <IconButton icon={ImagePlus} label="Attach images" class="-mr-1" onClick={() => picker.current?.click()} />
        <input
          ref={picker}
          type="file"
          accept={IMAGE_TYPES}
          multiple
          hidden
          onChange={({ currentTarget }) => {
            images.add([...currentTarget.files ?? []]);
            currentTarget.value = "";
          }}
        />
        <TextArea
          id="prompt"
          rows={1}
          aria-label="Prompt"
          placeholder={images.dragging
            ? "Drop to attach"
            : session.activity === "idle"
            ? "Message Claude"
            : "Queue a message"}
          class="max-h-40 resize-none py-1! field-sizing-content touch:py-2!"
          value={text}
          readOnly={send.busy}
          onInput={({ currentTarget }) => setText(currentTarget.value)}
          onKeyDown={onKeyDown}
        />
        {session.activity === "busy" && (
          <IconButton
            icon={Square}
            label="Stop"
            variant="danger"
            onClick={() => api.sessions.stop(session.id).catch(toastError)}
          />
        )}
        <IconButton icon={ArrowUp} label="Send" type="submit" variant="primary" busy={send.busy} disabled={!canSend} />
      </div>
    </form>
  );
}
