// Comments on lines: showing one, and sending them all to Claude.

import { MessageSquare, Send, Trash2 } from "lucide-preact";
import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Anchor, Delivery, LineComment } from "../../../protocol/changes.ts";
import { makeVisible } from "../../../protocol/visible.ts";
import { useApi } from "../../client/live.ts";
import { navigate } from "../../shell/navigate.ts";
import { Button, IconButton } from "../../ui/button.tsx";
import { Modal } from "../../ui/modal.tsx";
import { toast, toastError } from "../../ui/toast.tsx";
import { useAction } from "../../ui/use_action.ts";
import { count } from "../../ui/words.ts";

export function toastDelivery({ sessionId, queued }: Delivery): void {
  const path = `/sessions/${sessionId}`;
  const open = location.pathname === path ? undefined : { label: "Open", run: () => navigate(path) };
  toast(queued ? "Queued until Claude is free" : "Sent to Claude", open);
}

/** The line that a comment is about. */
export function Place({ anchor: { path, line, quote, outdated } }: { anchor: Anchor }): VNode {
  return (
    <div class="min-w-0 text-xs text-muted">
      <p class="line-clamp-2 font-mono wrap-anywhere">{makeVisible(`${path}:${line} ${quote.trim()}`)}</p>
      {outdated && <p>That line has changed since the comment was written.</p>}
    </div>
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
        {(detached || comment.outdated) && <Place anchor={comment} />}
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
