// Opening a pull request, with a title and a body that start from a draft.

import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Worktree } from "../../../protocol/worktrees.ts";
import { useApi } from "../../client/live.ts";
import { useResource } from "../../client/use_resource.ts";
import { Button } from "../../ui/button.tsx";
import { Choice, Field, TextArea, TextInput } from "../../ui/field.tsx";
import { Actions, Modal } from "../../ui/modal.tsx";
import { Notice } from "../../ui/notice.tsx";
import { toast } from "../../ui/toast.tsx";
import { submitOnCtrlEnter, submits, useAction } from "../../ui/use_action.ts";
import { useStored } from "../../ui/use_stored.ts";
import { count } from "../../ui/words.ts";

const NOTHING_TYPED: { title?: string; body?: string } = {};

export function OpenForm(
  { worktree, shownVersion, onClose }: { worktree: Worktree; shownVersion?: string; onClose(): void },
): VNode {
  const api = useApi();
  const { id, changedFiles, pullRequest } = worktree;
  const { data: drafted, error, reload } = useResource((api) => api.pullRequests.draft(id));
  // Work that arrives while this form covers the diff has not been seen.
  const [version] = useState(shownVersion);
  const [typed, setTyped] = useStored(`pull_request.${id}`, NOTHING_TYPED);
  const [draft, setDraft] = useState(false);
  const { title = drafted?.title ?? "", body = drafted?.body ?? "" } = typed;
  const open = useAction(async () => {
    const request = { title, body, draft, commit: true, version: version ?? drafted?.version };
    const { number } = await api.pullRequests.open(id, request);
    setTyped(NOTHING_TYPED);
    onClose();
    toast(`Opened #${number}`);
  });
  const existing = pullRequest?.state === "open" && !open.busy && pullRequest.number;
  useEffect(() => {
    if (!existing) return;
    onClose();
    toast(`This branch already has pull request #${existing}`);
  }, [existing]);

  if (error && !drafted) {
    return (
      <Modal title="Open a pull request" onClose={onClose}>
        <Notice>{error}</Notice>
        <p class="text-sm text-muted">Push still works, and gives you a link to open the pull request on GitHub.</p>
        <Actions>
          <Button onClick={reload}>Try again</Button>
        </Actions>
      </Modal>
    );
  }
  return (
    <Modal title={`Open a pull request${drafted ? ` into ${drafted.base}` : ""}`} onClose={onClose}>
      <form class="flex flex-col gap-3" onSubmit={submits(() => drafted && open.run())} onKeyDown={submitOnCtrlEnter}>
        <Field
          label="Title"
          hint={changedFiles > 0
            ? `Also the message with which ${count(changedFiles, "file is", "files are")} committed first.`
            : undefined}
        >
          <TextInput
            required
            maxLength={256}
            disabled={!drafted}
            placeholder={drafted ? "" : "Asking GitHub…"}
            value={title}
            onInput={({ currentTarget }) => setTyped({ ...typed, title: currentTarget.value })}
          />
        </Field>
        <Field label="Description">
          <TextArea
            rows={8}
            disabled={!drafted}
            value={body}
            onInput={({ currentTarget }) => setTyped({ ...typed, body: currentTarget.value })}
          />
        </Field>
        <Choice checked={draft} onChange={() => setDraft(!draft)}>Open as a draft</Choice>
        <Notice>{open.error}</Notice>
        <Actions>
          <Button type="submit" variant="primary" disabled={!drafted} busy={open.busy}>Push and open</Button>
        </Actions>
      </form>
    </Modal>
  );
}
