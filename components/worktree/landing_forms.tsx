// The two steps that take a message: commit, and land.

import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { type Changes, type LandMethod, squashMessage } from "../../protocol/changes.ts";
import { ApiError } from "../../protocol/rest.ts";
import type { Worktree } from "../../protocol/worktrees.ts";
import { useApi, useLive } from "../client/live.ts";
import { Button } from "../ui/button.tsx";
import { Choice, Field, TextArea } from "../ui/field.tsx";
import { Actions, Modal } from "../ui/modal.tsx";
import { Notice } from "../ui/notice.tsx";
import { toast } from "../ui/toast.tsx";
import { type Action, submitOnCtrlEnter, submits, useAction } from "../ui/use_action.ts";
import { useStored } from "../ui/use_stored.ts";
import { count } from "../ui/words.ts";
import { Comment } from "./changes/comments.tsx";
import { AskToResolve } from "./warnings.tsx";

const METHODS: [LandMethod, name: string, effect: string][] = [
  ["squash", "Squash", "as one commit"],
  ["merge", "Merge", "with a merge commit"],
  ["fast-forward", "Fast-forward", "the commits as they are"],
];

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

/** Work that is uncommitted is committed on the way. */
export function LandForm(
  { worktree, changes, onLanded, onClose }: Props & { changes: Changes; onLanded?(): void },
): VNode {
  const api = useApi();
  const { target } = changes;
  const title = useLive().sessions.value.findLast((it) => it.worktreeId === worktree.id && it.title)?.title;
  const subject = title ?? `Work on ${worktree.branch ?? "HEAD"}`;
  const [uncommitted] = useState(worktree.changedFiles);
  const commits = uncommitted > 0 ? [...changes.commits, subject] : changes.commits;
  // Work that arrives while this form covers the diff has not been seen.
  const [version] = useState(changes.version);
  const open = [...changes.sentComments, ...changes.comments];
  const { id, repoId, branch, conflicts, incoming } = worktree;
  const [method, setMethod] = useStored<LandMethod>(`land.${repoId}`, "squash");
  const [typed, setTyped] = useState<Partial<Record<LandMethod, string>>>({});
  const [withoutIncoming, setWithoutIncoming] = useState(false);
  const usual = method === "squash" ? squashMessage(commits) : `Merge branch '${branch ?? "HEAD"}'`;
  const message = typed[method] ?? usual;

  const land = useAction(async () => {
    const landing = { method, message: typed[method], withoutIncoming, version };
    // The version is checked first, so work that the user has not seen is not committed either.
    const landed = await api.worktrees.land(id, landing).catch(async (error) => {
      if (uncommitted === 0 || !(error instanceof ApiError && error.code === "uncommitted")) throw error;
      await api.worktrees.commit(id, method === "squash" && commits.length === 1 ? message : subject);
      return await api.worktrees.land(id, landing);
    });
    onClose(landed.warning);
    onLanded?.();
    const undo = (): unknown => api.worktrees.undoLanding(id).then(() => toast(`${landed.target} is as it was`));
    toast(`Landed on ${landed.target}`, { label: "Undo", run: undo });
  });
  const resolve = land.error && conflicts.some(({ worktreeId }) => worktreeId === null) &&
    <AskToResolve worktreeId={id} onAsked={() => onClose()} />;
  return (
    <MessageForm
      title={uncommitted > 0
        ? `Commit ${count(uncommitted, "file")} and land on ${target}`
        : `Land ${count(worktree.ahead, "commit")} on ${target}`}
      verb="Land"
      action={land}
      onClose={onClose}
      also={resolve}
    >
      {open.length > 0 && (
        <section aria-label="Open comments">
          <h3 class="text-sm font-medium">{count(open.length, "comment is", "comments are")} still open</h3>
          <div class="-mx-2 max-h-56 overflow-y-auto">
            {open.map((it) => <Comment key={it.id} worktreeId={id} comment={it} detached />)}
          </div>
        </section>
      )}
      <div role="radiogroup" aria-label="Method">
        {METHODS.map(([value, name, effect]) => (
          <Choice
            key={value}
            type="radio"
            name="method"
            autofocus={value === method}
            checked={value === method}
            onChange={() => setMethod(value)}
          >
            {name} <span class="text-muted">{effect}</span>
          </Choice>
        ))}
      </div>
      {method !== "fast-forward" && (
        <Message
          value={message}
          onInput={(text) => setTyped({ ...typed, [method]: text })}
        />
      )}
      {incoming && (
        <Choice checked={withoutIncoming} onChange={() => setWithoutIncoming(!withoutIncoming)}>
          Leave out the {count(incoming.commits, "commit")} that only {incoming.from} has
        </Choice>
      )}
    </MessageForm>
  );
}

interface FormProps {
  title: string;
  verb: string;
  action: Action<[]>;
  /** Another button. */
  also?: ComponentChildren;
  onClose(): void;
  children: ComponentChildren;
}

function MessageForm({ title, verb, action, also, onClose, children }: FormProps): VNode {
  return (
    <Modal title={title} onClose={() => onClose()}>
      <form class="flex flex-col gap-3" onSubmit={submits(action.run)} onKeyDown={submitOnCtrlEnter}>
        {children}
        <Notice>{action.error}</Notice>
        <Actions>
          {also}
          <Button type="submit" variant={also ? "secondary" : "primary"} busy={action.busy}>{verb}</Button>
        </Actions>
      </form>
    </Modal>
  );
}

function Message({ onInput, ...props }: { value: string; autofocus?: boolean; onInput(text: string): void }): VNode {
  return (
    <Field label="Message">
      <TextArea {...props} required rows={4} onInput={({ currentTarget }) => onInput(currentTarget.value)} />
    </Field>
  );
}
