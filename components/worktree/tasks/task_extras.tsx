// What a new task can have besides its prompt: completion, images and files, saved prompts, a model and a subfolder.

import { Bookmark, ImagePlus, Paperclip } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { Controls, PermissionMode } from "../../../protocol/controls.ts";
import type { DaemonApi } from "../../client/api.ts";
import { useResource } from "../../client/use_resource.ts";
import { SavedPrompts } from "../../session/composer/saved_prompts.tsx";
import { Thumbnails } from "../../session/composer/thumbnails.tsx";
import { useUploads } from "../../session/composer/use_uploads.ts";
import { ControlSelect } from "../../session/control_select.tsx";
import { effortsOf } from "../../session/efforts.ts";
import { Button } from "../../ui/button.tsx";
import { Field, TextInput, VERBATIM } from "../../ui/field.tsx";
import { Notice } from "../../ui/notice.tsx";

export { Suggestions } from "../../session/composer/suggestions.tsx";

interface PromptExtrasProps {
  /** That of the machine which will run the task. */
  api: DaemonApi;
  uploadsKey: string;
  /** Pasting and dropping work without them. */
  showsButtons: boolean;
  prompt: string;
  onInput(prompt: string): void;
  onUploading(isUploading: boolean): void;
}

export function PromptExtras(
  { api, uploadsKey, showsButtons, prompt, onInput, onUploading }: PromptExtrasProps,
): VNode {
  const draft = useUploads(api, uploadsKey);
  const [showsSaved, setShowsSaved] = useState(false);
  useLayoutEffect(() => onUploading(draft.uploads.length > 0), [draft.uploads.length]);
  return (
    <>
      <Notice tone="accent">{draft.dragging && "Drop to attach"}</Notice>
      <Notice>{draft.error}</Notice>
      <Thumbnails api={api} draft={draft} />
      {showsButtons && (
        <div class="flex flex-wrap gap-2 max-sm:*:grow">
          <Button icon={ImagePlus} aria-label="Attach images" onClick={() => draft.pick("images")}>Images</Button>
          <Button icon={Paperclip} aria-label="Attach files" onClick={() => draft.pick("files")}>Files</Button>
          <Button icon={Bookmark} aria-expanded={showsSaved} onClick={() => setShowsSaved(!showsSaved)}>Saved</Button>
        </div>
      )}
      {showsSaved && <SavedPrompts draft={prompt} onUse={(text) => (onInput(text), setShowsSaved(false))} />}
    </>
  );
}

interface MoreFieldsProps {
  agent: string;
  repoId: string;
  controls: Controls;
  onControls(controls: Controls): void;
  /** The agent has said which it offers. */
  onModes(modes: PermissionMode[] | undefined): void;
  folder: string;
  onFolder(folder: string): void;
}

/** For a grid of two columns. */
export function MoreFields({ agent, repoId, controls, onControls, onModes, folder, onFolder }: MoreFieldsProps): VNode {
  const { data, error } = useResource((api) => api.agents.options(agent, { repoId }), { key: `${agent} ${repoId}` });
  useEffect(() => onModes(data?.permissionModes), [data]);
  const { model = "", effort = "" } = controls;
  const models = data?.models ?? [];
  const efforts = effortsOf(models, model);
  function chooseModel(model: string): void {
    onControls({ ...controls, model, effort: effortsOf(models, model).some(({ id }) => id === effort) ? effort : "" });
  }
  return (
    <>
      <ControlSelect label="Model" blank="Your default" choices={models} value={model} onChange={chooseModel} />
      <ControlSelect
        label="Effort"
        blank="Your default"
        choices={efforts}
        value={effort}
        onChange={(effort) => onControls({ ...controls, effort })}
      />
      <div class="col-span-2 flex flex-col gap-3">
        <Notice tone="attention">{error}</Notice>
        <Field label="Subfolder" hint="The agent starts in that folder of the repository.">
          <TextInput
            {...VERBATIM}
            class="font-mono"
            placeholder="apps/web"
            value={folder}
            onInput={({ currentTarget }) => onFolder(currentTarget.value)}
          />
        </Field>
      </div>
    </>
  );
}
