// Sends prompts from a native text box. The daemon queues them until the agent is idle.

import { ArrowUp, Bookmark, ImagePlus, Paperclip, Plus, SlidersHorizontal, Square } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { agentName } from "../../../protocol/agents.ts";
import type { SessionSummary } from "../../../protocol/sessions.ts";
import { useApi, useLive } from "../../client/live.ts";
import { IconButton } from "../../ui/button.tsx";
import { TextArea } from "../../ui/field.tsx";
import { Menu } from "../../ui/menu.tsx";
import { Notice } from "../../ui/notice.tsx";
import { useModule } from "../../ui/text/use_module.ts";
import { toastError } from "../../ui/toast.tsx";
import { submits, useAction } from "../../ui/use_action.ts";
import { useKeys } from "../../ui/use_keys.ts";
import { useStored } from "../../ui/use_stored.ts";
import { ControlChange } from "./control_change.tsx";
import { imagesKey, textKey } from "./drafts.ts";
import { Queue } from "./queue.tsx";
import type { SheetName } from "./sheets.tsx";
import { Thumbnails } from "./thumbnails.tsx";
import { promptFiles } from "./upload_ids.ts";
import { useUploads } from "./use_uploads.ts";

const loadSuggestions = () => import("./suggestions.tsx");
const loadSheets = () => import("./sheets.tsx");

export function Composer({ session }: { session: SessionSummary }): VNode {
  const api = useApi();
  const [text, setText] = useStored(textKey(session.id), "");
  const draft = useUploads(api, imagesKey(session.id));
  const [sheet, setSheet] = useState<SheetName>();
  const sheets = useModule(loadSheets, sheet !== undefined);
  const suggestions = useModule(loadSuggestions, /^\/|(^|\s)@/.test(text));
  const send = useAction(async () => {
    await api.sessions.prompt(session.id, { text, ...promptFiles(draft.ids) });
    setText("");
    draft.remove(draft.ids);
  });
  const canSend = !useLive().offline.value && draft.uploads.length === 0 &&
    (text.trim() !== "" || draft.ids.length > 0);
  const submit = submits(() => canSend && send.run());
  useKeys({ c: () => document.getElementById("prompt")?.focus() });

  function onKeyDown(event: KeyboardEvent): void {
    // A phone's keyboard has no Shift+Enter, so there Enter makes a line.
    const sends = event.ctrlKey || event.metaKey || !(event.shiftKey || matchMedia("(pointer: coarse)").matches);
    if (event.key === "Enter" && !event.isComposing && sends) submit(event);
    if (event.key === "Escape") (event.currentTarget as HTMLElement).blur();
  }

  return (
    <>
      <form
        class={`flex flex-col gap-2 rounded-md outline-offset-4 outline-accent ${
          draft.dragging ? "outline-2 outline-dashed" : ""
        }`}
        onSubmit={submit}
      >
        <ControlChange session={session} />
        <Queue session={session} />
        <Notice>{draft.error ?? send.error}</Notice>
        <Thumbnails api={api} draft={draft} />
        <div class="relative flex items-end gap-2">
          <Menu
            icon={Plus}
            label="Attach and more"
            opensUp
            items={[
              { label: "Attach images", icon: ImagePlus, run: () => draft.pick("images") },
              { label: "Attach files", icon: Paperclip, run: () => draft.pick("files") },
              { label: "Saved prompts", icon: Bookmark, run: () => setSheet("Saved prompts") },
              { label: "Model and permissions", icon: SlidersHorizontal, run: () => setSheet("Model and permissions") },
            ]}
          />
          {suggestions && (
            <suggestions.Suggestions
              boxId="prompt"
              text={text}
              onInput={setText}
              agent={session.command}
              place={{ sessionId: session.id }}
              class="bottom-full mb-2"
            />
          )}
          <TextArea
            id="prompt"
            rows={1}
            aria-label="Prompt"
            placeholder={draft.dragging
              ? "Drop to attach"
              : session.activity === "idle"
              ? `Message ${agentName(session.command)}`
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
          <IconButton
            icon={ArrowUp}
            label="Send"
            type="submit"
            variant="primary"
            busy={send.busy}
            disabled={!canSend}
          />
        </div>
      </form>
      {sheet && sheets && (
        <sheets.Sheet
          name={sheet}
          session={session}
          draft={text}
          onInput={setText}
          onClose={() => setSheet(undefined)}
        />
      )}
    </>
  );
}
