// The saved prompts: use one, delete one, or save what is being written.

import { BookmarkPlus, Trash2 } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { SavedPrompt } from "../../../protocol/prompts.ts";
import { useLive } from "../../client/live.ts";
import { useResource } from "../../client/use_resource.ts";
import { Button, IconButton } from "../../ui/button.tsx";
import { Card } from "../../ui/layout.tsx";
import { Notice } from "../../ui/notice.tsx";
import { useAction } from "../../ui/use_action.ts";

/** `onUse` gets the draft with the chosen prompt added to it. */
export function SavedPrompts({ draft, onUse }: { draft: string; onUse(text: string): void }): VNode {
  const { api } = useLive();
  const { data, error, reload } = useResource(() => api.prompts.listSaved(), { topic: "saved_prompts" });
  const edit = useAction((change: () => Promise<unknown>) => change().then(reload));
  // A deleted prompt keeps its row, so that it can be brought back and no other row moves under the finger.
  const [deleted, setDeleted] = useState<SavedPrompt[]>([]);
  const isSaved = ({ id }: SavedPrompt): boolean => data?.items.some((it) => it.id === id) ?? false;
  const rows = [...data?.items ?? [], ...deleted.filter((it) => !isSaved(it))].sort((a, b) =>
    a.text.localeCompare(b.text)
  );
  const remove = (prompt: SavedPrompt): void => {
    setDeleted([...deleted.filter(({ id }) => id !== prompt.id), prompt]);
    edit.run(() => api.prompts.deleteSaved(prompt.id));
  };
  const canSave = data && draft.trim() !== "" && !data.items.some(({ text }) => text === draft.trim());

  return (
    <div class="flex flex-col gap-2">
      <Notice>{edit.error ?? error}</Notice>
      {rows.length > 0 && (
        <Card class="max-h-72 overflow-y-auto">
          {rows.map((prompt) => (
            <div key={prompt.id} class="flex items-center gap-1 pr-1">
              <button
                type="button"
                disabled={!isSaved(prompt)}
                class="min-h-11 min-w-0 flex-1 px-3 py-2 text-left text-sm -outline-offset-2 disabled:text-muted disabled:line-through"
                onClick={() => onUse([draft.trimEnd(), prompt.text].filter(Boolean).join("\n\n"))}
              >
                <span class="line-clamp-2 wrap-anywhere">{prompt.text}</span>
              </button>
              {isSaved(prompt)
                ? (
                  <IconButton
                    icon={Trash2}
                    label="Delete this prompt"
                    disabled={edit.busy}
                    onClick={() => remove(prompt)}
                  />
                )
                : (
                  <Button
                    variant="ghost"
                    disabled={edit.busy}
                    onClick={() => edit.run(() => api.prompts.save(prompt.text))}
                  >
                    Undo
                  </Button>
                )}
            </div>
          ))}
        </Card>
      )}
      {data && (
        <p class="text-xs text-muted">
          {rows.length > 0
            ? "Typing / finds these too."
            : "None yet. Write a prompt, and save it here for all your devices."}
        </p>
      )}
      {canSave && (
        <Button
          icon={BookmarkPlus}
          class="sm:self-start"
          busy={edit.busy}
          onClick={() => edit.run(() => api.prompts.save(draft))}
        >
          Save what I have written
        </Button>
      )}
    </div>
  );
}
