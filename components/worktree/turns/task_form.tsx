// "New task from here": another worktree, from before a turn or after it.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Turn } from "../../../protocol/turns.ts";
import { useApi } from "../../client/live.ts";
import { navigate } from "../../shell/navigate.ts";
import { Button } from "../../ui/button.tsx";
import { Choice, Field, TextArea } from "../../ui/field.tsx";
import { Actions, Modal } from "../../ui/modal.tsx";
import { Notice } from "../../ui/notice.tsx";
import { submitOnCtrlEnter, submits, useAction } from "../../ui/use_action.ts";

export function TaskForm({ turn, onClose }: { turn: Turn; onClose(): void }): VNode {
  const api = useApi();
  const [from, setFrom] = useState<"before" | "after">("before");
  const [typed, setTyped] = useState<string>();
  const prompt = typed ?? (from === "before" ? turn.prompt : "");
  const start = useAction(async () => {
    const { sessionId, worktree } = await api.turns.startTask(turn, { from, prompt });
    onClose();
    navigate(sessionId ? `/sessions/${sessionId}` : `/worktrees/${worktree.id}`);
  });
  return (
    <Modal title="New task from here" onClose={onClose}>
      <form class="flex flex-col gap-3" onSubmit={submits(start.run)} onKeyDown={submitOnCtrlEnter}>
        <div role="radiogroup" aria-label="Files to start with">
          <Choice type="radio" name="from" checked={from === "before"} onChange={() => setFrom("before")}>
            Before this turn, to try it another way
          </Choice>
          <Choice type="radio" name="from" checked={from === "after"} onChange={() => setFrom("after")}>
            After this turn, to build on it
          </Choice>
        </div>
        <Field label="Prompt" hint="The agent starts a new conversation in a new worktree. This one stays as it is.">
          <TextArea
            autofocus
            rows={4}
            placeholder="What should it do?"
            value={prompt}
            onInput={({ currentTarget }) => setTyped(currentTarget.value)}
          />
        </Field>
        <Notice>{start.error}</Notice>
        <Actions>
          <Button type="submit" variant="primary" busy={start.busy}>Start task</Button>
        </Actions>
      </form>
    </Modal>
  );
}
