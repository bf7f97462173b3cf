// Committing a worktree's work without landing it.

import type { VNode } from "preact";
import type { Worktree } from "../../../protocol/worktrees.ts";
import { useApi, useLive } from "../../client/live.ts";
import { toast } from "../../ui/toast.tsx";
import { useAction } from "../../ui/use_action.ts";
import { useStored } from "../../ui/use_stored.ts";
import { count } from "../../ui/words.ts";
import { Message, MessageForm } from "./message_form.tsx";

interface Props {
  worktree: Worktree;
  /** With what the daemon warned of, if the step was taken. */
  onClose(warning?: string): void;
}

export function CommitForm({ worktree: { id, changedFiles, operation, branch }, onClose }: Props): VNode {
  const api = useApi();
  const title = useLive().sessions.value.findLast((it) => it.worktreeId === id && it.title)?.title;
  const [draft, setDraft] = useStored<string | null>(`commit.${id}`, null);
  const message = draft ?? (operation === "merge" ? `Merge into ${branch ?? "HEAD"}` : title ?? "");
  const commit = useAction(async () => {
    const { warning } = await api.worktrees.commit(id, message);
    setDraft(null);
    onClose(warning);
    toast(`Committed ${count(changedFiles, "file")}`);
  });
  return (
    <MessageForm title={`Commit ${count(changedFiles, "file")}`} verb="Commit" action={commit} onClose={onClose}>
      <Message value={message} onInput={setDraft} autofocus />
    </MessageForm>
  );
}
