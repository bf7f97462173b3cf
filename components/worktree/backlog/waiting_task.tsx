// A task in the backlog, on its page or its card: its prompt and what it waits for, to edit or to start by hand.

import { Play } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Worktree } from "../../../protocol/worktrees.ts";
import { useApi } from "../../client/live.ts";
import { useResource } from "../../client/use_resource.ts";
import { Button } from "../../ui/button.tsx";
import { Field, TextArea } from "../../ui/field.tsx";
import { Actions } from "../../ui/modal.tsx";
import { Notice } from "../../ui/notice.tsx";
import { toast } from "../../ui/toast.tsx";
import { submitOnCtrlEnter, submits, useAction } from "../../ui/use_action.ts";
import { useStored } from "../../ui/use_stored.ts";
import { StartChoice } from "./start_choice.tsx";

export function WaitingTask({ worktree: { id, repoId, waiting } }: { worktree: Worktree }): VNode {
  const api = useApi();
  const saved = useResource((api) => api.backlog.task(id), { key: `${id} ${waiting?.prompt} ${waiting?.after}` });
  // Stored, since the task may start while the user is typing.
  const [prompt, setPrompt] = useStored<string | null>(`waiting.${id}`, null);
  const [start, setStart] = useState<string>();
  const isEdited = prompt !== null || start !== undefined;
  const action = useAction(async (startsNow: boolean) => {
    const change = { prompt: prompt ?? undefined, after: start === "slot" ? null : start };
    // A change of what it waits for could start it by itself.
    if (isEdited) await api.backlog.changeTask(id, startsNow ? { prompt: change.prompt } : change);
    setPrompt(null);
    setStart(undefined);
    if (startsNow) await api.backlog.start(id);
    else (saved.reload(), toast("Saved"));
  });

  return (
    <form class="flex flex-col gap-3" onSubmit={submits(() => action.run(false))} onKeyDown={submitOnCtrlEnter}>
      <Notice tone="attention">{waiting?.problem}</Notice>
      <Field label="Prompt">
        <TextArea
          rows={4}
          disabled={!saved.data}
          value={prompt ?? saved.data?.prompt ?? waiting?.prompt}
          onInput={({ currentTarget }) => setPrompt(currentTarget.value)}
        />
      </Field>
      <StartChoice repoId={repoId} ownId={id} value={start ?? waiting?.after ?? "slot"} onChange={setStart} />
      <Notice>{action.error}</Notice>
      <Actions>
        {isEdited && <Button type="submit" variant="primary" disabled={action.busy}>Save</Button>}
        <Button icon={Play} busy={action.busy} onClick={() => action.run(true)}>Start now</Button>
      </Actions>
    </form>
  );
}
