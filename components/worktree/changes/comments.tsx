// Comments on lines: writing one, showing one, and sending them all to Claude.

import { MessageSquare, Send, Trash2 } from "lucide-preact";
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Delivery, LineComment, NewComment } from "../../../protocol/changes.ts";
import { useApi } from "../../client/live.ts";
import { navigate } from "../../shell/navigate.ts";
import { Button, IconButton } from "../../ui/button.tsx";
import { TextArea } from "../../ui/field.tsx";
import { Actions, Modal } from "../../ui/modal.tsx";
import { Notice } from "../../ui/notice.tsx";
import { toast, toastError } from "../../ui/toast.tsx";
import { submitOnCtrlEnter, submits, useAction } from "../../ui/use_action.ts";
import { count } from "../../ui/words.ts";

export function toastDelivery({ sessionId, queued }: Delivery): void {
  const path = `/sessions/${sessionId}`;
  const open = location.pathname === path ? undefined : { label: "Open", run: () => navigate(path) };
  toast(queued ? "Queued until Claude is free" : "Sent to Claude", open);
}

interface FormProps {
  worktreeId: string;
  at: Omit<NewComment, "text">;
  text: { current: string };
  onClose(): void;
}

export function CommentForm({ worktreeId, at, text, onClose }: FormProps): VNode {
  const api = useApi();
  const form = useRef<HTMLFormElement>(null);
  const opener = useRef<HTMLElement | null>(null);
  useLayoutEffect(() => {
    opener.current = document.activeElement as HTMLElement | null;
    form.current?.querySelector("textarea")?.focus();
  }, []);

  function close(): void {
    text.current = "";
    opener.current?.focus();
    onClose();
  }
  const add = useAction(() => api.review.addComment(worktreeId, { ...at, text: text.current }).then(close));

  return (
    <form
      ref={form}
      class="flex flex-col gap-2 border-y bg-ground p-2"
      onSubmit={submits(add.run)}
      onKeyDown={(event) => event.key === "Escape" ? close() : submitOnCtrlEnter(event)}
    >
      <TextArea
        required
        rows={2}
        aria-label="Comment"
        placeholder={`What should Claude change at line ${at.line}?`}
        defaultValue={text.current}
        onInput={({ currentTarget }) => (text.current = currentTarget.value)}
      />
      <Notice>{add.error}</Notice>
      <Actions>
        <Button onClick={close}>Cancel</Button>
        <Button type="submit" variant="primary" busy={add.busy}>Add comment</Button>
      </Actions>
    </form>
  );
}

/** A `detached` one is not under its line, so it says where it belongs. */
export function Comment(props: { worktreeId: string; comment: LineComment; detached?: boolean }): VNode {
  const api = useApi();
  const { worktreeId, comment: { id, ...comment }, detached } = props;
  const undo = { label: "Undo", run: () => api.review.addComment(worktreeId, comment) };
  const remove = (): unknown =>
    api.review.deleteComment(worktreeId, id).then(() => toast("Comment deleted", undo), toastError);
  return (
    <div class="m-2 flex items-start gap-2 rounded-md border bg-ground pl-3 text-sm">
      <MessageSquare size={14} class="mt-2.25 text-muted touch:mt-4" />
      <div class="min-w-0 flex-1 self-center py-1.5 wrap-anywhere">
        {detached && <p class="font-mono text-xs text-muted">{comment.path}:{comment.line} {comment.quote.trim()}</p>}
        <p class="whitespace-pre-wrap">{comment.text}</p>
      </div>
      <IconButton icon={Trash2} label="Delete comment" onClick={remove} />
    </div>
  );
}

export function CommentTray({ worktreeId, comments }: { worktreeId: string; comments: LineComment[] }): VNode | null {
  const api = useApi();
  const [listing, setListing] = useState(false);
  const send = useAction(() => api.review.sendComments(worktreeId).then(toastDelivery, toastError));
  useLayoutEffect(() => void (comments.length === 0 && setListing(false)), [comments.length]);
  if (comments.length === 0) return null;
  return (
    <div class="flex items-center justify-between gap-2 border-t bg-surface p-2">
      <Button variant="ghost" icon={MessageSquare} onClick={() => setListing(true)}>
        {count(comments.length, "comment")}
      </Button>
      <Button variant="primary" icon={Send} busy={send.busy} onClick={send.run}>Send to Claude</Button>
      {listing && (
        <Modal title="Comments to send" onClose={() => setListing(false)}>
          <div class="-m-2">
            {comments.map((it) => <Comment key={it.id} worktreeId={worktreeId} comment={it} detached />)}
          </div>
        </Modal>
      )}
    </div>
  );
}
