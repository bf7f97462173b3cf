// One queued prompt: a line, which opens to its whole text for reading and editing.

import { CirclePause, Clock, Pencil, X } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useId, useRef, useState } from "preact/hooks";
import type { QueuedPrompt } from "../../../protocol/sessions.ts";
import { useApi, useLive } from "../../client/live.ts";
import { Button, IconButton } from "../../ui/button.tsx";
import { TextArea } from "../../ui/field.tsx";
import { Notice } from "../../ui/notice.tsx";
import { toast, toastError } from "../../ui/toast.tsx";
import { useAction } from "../../ui/use_action.ts";
import { count } from "../../ui/words.ts";
import { addToDraft } from "./drafts.ts";
import { useRescuedText } from "./use_rescued_text.ts";

interface Props {
  sessionId: string;
  prompt: QueuedPrompt;
}

export function QueuedPromptRow({ sessionId, prompt }: Props): VNode {
  const api = useApi();
  const { id, text, images, pausedBy } = prompt;
  const [isOpen, setOpen] = useState(false);
  const cancel = useAction(() =>
    api.sessions.cancelPrompt(sessionId, id).then(
      () =>
        toast(
          "Cancelled the prompt",
          text ? { label: "Keep as draft", run: () => addToDraft(sessionId, text) } : undefined,
        ),
      toastError,
    )
  );
  const Icon = pausedBy ? CirclePause : Clock;
  return (
    <li class="flex items-start rounded-md bg-sunken text-sm">
      <details open={isOpen} class="min-w-0 flex-1" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
        <summary
          title="Read or edit"
          class="flex min-h-8 cursor-pointer items-center gap-2 rounded-md pl-2.5 -outline-offset-2 touch:min-h-11"
        >
          <span class={`flex items-center gap-1 text-xs ${pausedBy ? "font-medium text-attention" : "text-muted"}`}>
            <Icon size={12} /> {pausedBy ? "Paused" : "Queued"}
          </span>
          <span class="flex-1 truncate">{text}</span>
          {images > 0 && <span class="shrink-0 text-xs text-muted">{count(images, "image")}</span>}
          <Pencil size={14} class="text-muted" />
        </summary>
        {isOpen && <Editor sessionId={sessionId} prompt={prompt} onClose={() => setOpen(false)} />}
      </details>
      <IconButton icon={X} label="Cancel this prompt" busy={cancel.busy} onClick={() => cancel.run()} />
    </li>
  );
}

function Editor({ sessionId, prompt, onClose }: Props & { onClose(): void }): VNode {
  const live = useLive();
  const [text, setText] = useState(prompt.text);
  const fieldId = useId();
  useEffect(() => document.getElementById(fieldId)?.focus(), []);

  const isDone = useRef(false);
  const close = (): void => {
    isDone.current = true;
    onClose();
  };
  const save = useAction(() => live.api.sessions.editPrompt(sessionId, prompt.id, text).then(close));
  const isStillQueued = (): boolean => live.session(sessionId)?.queue.some(({ id }) => id === prompt.id) ?? false;
  useRescuedText(
    sessionId,
    () => isStillQueued() ? undefined : "That prompt left the queue while you edited it.",
    () => isDone.current || text === prompt.text ? "" : text,
  );

  return (
    <div class="flex flex-col gap-1.5 pb-1.5 pl-1.5">
      <TextArea
        id={fieldId}
        aria-label="Queued prompt"
        class="max-h-48 resize-none field-sizing-content"
        value={text}
        onInput={({ currentTarget }) => setText(currentTarget.value)}
        onKeyDown={({ key, ctrlKey, metaKey }) => {
          if (key === "Escape") close();
          if (key === "Enter" && (ctrlKey || metaKey)) save.run();
        }}
      />
      <Notice>{save.error}</Notice>
      <div class="flex justify-end gap-2">
        <Button variant="ghost" onClick={close}>{text === prompt.text ? "Close" : "Discard changes"}</Button>
        <Button variant="primary" busy={save.busy} disabled={text === prompt.text} onClick={() => save.run()}>
          Save
        </Button>
      </div>
    </div>
  );
}
