// Comments on lines: showing one, and sending them all to the agent.

import { Check, Equal, MessageSquare, Pencil, Send, Trash2 } from "lucide-preact";
import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { agentName } from "../../../protocol/agents.ts";
import { useDeliveryToast } from "../use_delivery_toast.ts";
import { useAgentName } from "../../client/use_agents.ts";
import { type Anchor, type LineComment, placeOfAnchor, type SentComment } from "../../../protocol/changes.ts";
import { makeVisible } from "../../../protocol/visible.ts";
import { useApi } from "../../client/live.ts";
import { Age } from "../../ui/age.tsx";
import { Badge } from "../../ui/badge.tsx";
import { Button, IconButton } from "../../ui/button.tsx";
import { Modal } from "../../ui/modal.tsx";
import { toast, toastError } from "../../ui/toast.tsx";
import { useAction } from "../../ui/use_action.ts";
import { count } from "../../ui/words.ts";

export function linesOf({ line, endLine }: Anchor): string {
  return endLine ? `lines ${line}–${endLine}` : `line ${line}`;
}

/** The line that a comment is about. */
export function Place({ anchor, isSent }: { anchor: Anchor; isSent?: boolean }): VNode {
  return (
    <div class="min-w-0 text-xs text-muted">
      <p class="line-clamp-2 font-mono wrap-anywhere">
        {makeVisible(`${placeOfAnchor(anchor)} ${anchor.quote.trim()}`)}
      </p>
      {anchor.outdated && !isSent && <p>That line has changed since the comment was written.</p>}
    </div>
  );
}

interface CommentProps {
  worktreeId: string;
  comment: LineComment | SentComment;
  /** It is not under its line, so it says where it belongs. */
  detached?: boolean;
}

export function Comment({ worktreeId, comment, detached }: CommentProps): VNode {
  const api = useApi();
  const { id, ...written } = comment;
  const isSent = "sentAt" in comment;

  function remove(): void {
    const undo = { label: "Undo", run: () => api.review.addComment(worktreeId, written) };
    api.review.deleteComment(worktreeId, id).then(() => toast("Comment deleted", undo), toastError);
  }

  function close(): void {
    const undo = { label: "Undo", run: () => api.review.setCommentClosed(worktreeId, id, false) };
    api.review.setCommentClosed(worktreeId, id, true).then(() => toast("Comment closed", undo), toastError);
  }

  return (
    <div class="m-2 flex items-start gap-2 rounded-md border bg-ground pl-3 text-sm">
      <MessageSquare size={14} class="mt-2.25 text-muted touch:mt-4" />
      <div class="min-w-0 flex-1 self-center py-1.5 wrap-anywhere">
        {detached || comment.outdated
          ? <Place anchor={comment} isSent={isSent} />
          : comment.endLine && <p class="text-xs text-muted">On {linesOf(comment)}</p>}
        {comment.author && <p class="text-xs font-medium text-muted">From {agentName(comment.author)}'s review</p>}
        <p class="whitespace-pre-wrap">{comment.text}</p>
        {isSent && (
          <p class="mt-1 flex flex-wrap items-center gap-x-2 text-xs text-muted">
            <span>
              Sent <Age at={comment.sentAt} />
            </span>
            {comment.outdated
              ? <Badge tone="accent" icon={Pencil}>Code changed since</Badge>
              : <Badge icon={Equal}>Code unchanged</Badge>}
          </p>
        )}
      </div>
      {isSent
        ? <IconButton icon={Check} label="Close comment" onClick={close} />
        : <IconButton icon={Trash2} label="Delete comment" onClick={remove} />}
    </div>
  );
}

interface TrayProps {
  worktreeId: string;
  comments: LineComment[];
  /** Sending marks this version of the work as reviewed. */
  seenVersion?: string;
}

export function CommentTray({ worktreeId, comments, seenVersion }: TrayProps): VNode | null {
  const api = useApi();
  const [listing, setListing] = useState(false);
  const agent = useAgentName(worktreeId);
  const toastDelivery = useDeliveryToast(worktreeId);
  const send = useAction(() => api.review.sendComments(worktreeId, seenVersion).then(toastDelivery, toastError));
  useLayoutEffect(() => void (comments.length === 0 && setListing(false)), [comments.length]);
  if (comments.length === 0) return null;
  return (
    <div class="flex items-center justify-between gap-2 border-t bg-surface p-2">
      <Button variant="ghost" icon={MessageSquare} onClick={() => setListing(true)}>
        {count(comments.length, "comment")}
      </Button>
      <Button variant="primary" icon={Send} busy={send.busy} onClick={send.run}>Send to {agent}</Button>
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
