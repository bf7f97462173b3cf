// The box in which a comment is written.

import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useAgentName } from "../../client/use_agents.ts";
import { useApi } from "../../client/live.ts";
import { Button } from "../../ui/button.tsx";
import { TextArea } from "../../ui/field.tsx";
import { Actions } from "../../ui/modal.tsx";
import { Notice } from "../../ui/notice.tsx";
import { submitOnCtrlEnter, submits } from "../../ui/use_action.ts";
import { linesOf, Place } from "./comments.tsx";
import type { Draft, Drafts } from "./drafts.ts";

/** A `detached` one is not under its line, so it says where it belongs. */
export function CommentForm({ drafts, draft, detached }: { drafts: Drafts; draft: Draft; detached?: boolean }): VNode {
  const api = useApi();
  const form = useRef<HTMLFormElement>(null);
  const agent = useAgentName(drafts.worktreeId);
  const anchor = draft.anchor.value;

  // The focus moves with the form. Left on the page, the next keys would be taken for shortcuts.
  useLayoutEffect(() => {
    const box = form.current!.querySelector("textarea")!;
    if (draft.selection) {
      box.focus();
      form.current!.scrollIntoView({ block: "nearest" });
      box.setSelectionRange(...draft.selection);
      draft.selection = undefined;
    }
    return () => {
      if (document.activeElement === box) draft.selection = [box.selectionStart, box.selectionEnd];
    };
  }, [draft, anchor]);

  async function add(): Promise<void> {
    if (draft.saving.value) return;
    [draft.saving.value, draft.error.value] = [true, null];
    await api.review.addComment(drafts.worktreeId, { ...anchor, text: draft.text.value }).then(
      () => drafts.close(draft),
      ({ message }: Error) => draft.error.value = message,
    );
    draft.saving.value = false;
  }

  return (
    <form
      ref={form}
      class="flex flex-col gap-2 border-y bg-ground p-2 first:border-t-0 last:border-b-0"
      onSubmit={submits(add)}
      onKeyDown={(event) => event.key === "Escape" ? drafts.close(draft) : submitOnCtrlEnter(event)}
    >
      {(detached || anchor.outdated) && <Place anchor={anchor} />}
      <TextArea
        required
        rows={2}
        aria-label="Comment"
        placeholder={`What should ${agent} change at ${linesOf(anchor)}?`}
        readOnly={draft.saving.value}
        value={draft.text.value}
        onInput={({ currentTarget }) => draft.update({ text: currentTarget.value })}
      />
      <Notice>{draft.error.value}</Notice>
      <Actions>
        {!detached && (
          <Button
            variant="ghost"
            class="mr-auto px-2! whitespace-nowrap aria-pressed:text-accent"
            aria-pressed={draft.extending.value}
            title="Or hold Shift, and click a line's number"
            onClick={() => draft.extending.value = !draft.extending.value}
          >
            {draft.extending.value ? "Pick a line" : "Select range"}
          </Button>
        )}
        <Button onClick={() => drafts.close(draft)}>Cancel</Button>
        <Button type="submit" variant="primary" class="whitespace-nowrap" busy={draft.saving.value}>Add comment</Button>
      </Actions>
    </form>
  );
}
