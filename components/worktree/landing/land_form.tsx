// The one sheet of Land: it commits what is uncommitted, and joins the queue.

import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { type Changes, type LandMethod, squashMessage } from "../../../protocol/changes.ts";
import { isInLine, type QueuedLanding } from "../../../protocol/landings.ts";
import { branchName } from "../../../protocol/standing.ts";
import type { Worktree } from "../../../protocol/worktrees.ts";
import { type Live, useLive } from "../../client/live.ts";
import { Choice } from "../../ui/field.tsx";
import { toast } from "../../ui/toast.tsx";
import { useAction } from "../../ui/use_action.ts";
import { count } from "../../ui/words.ts";
import { Comment } from "../changes/comments.tsx";
import { FixChoice, MethodChoice, useLandingChoices } from "./choices.tsx";
import { Message, MessageForm } from "./message_form.tsx";

interface Props {
  worktree: Worktree;
  changes: Changes;
  /** A sibling that is to land first. */
  after?: Worktree;
  onJoined?(): void;
  onClose(): void;
}

export function LandForm({ worktree, changes, after, onJoined, onClose }: Props): VNode {
  const live = useLive();
  const { id, repoId, branch, incoming } = worktree;
  // Work that arrives while this form covers the diff has not been seen. A commit of the same work is no new work.
  const [{ version, target }] = useState(changes);
  const seen = useRef(changes);
  if (changes.version === version) seen.current = changes;
  // The worktree's row is updated separately, so it may already have a commit that this list lacks.
  const { commits, uncommittedFiles: uncommitted = worktree.changedFiles } = seen.current;
  const open = [...changes.sentComments, ...changes.comments];
  const choices = useLandingChoices(repoId);
  const { method, fix } = choices;
  const [typed, setTyped] = useState<Partial<Record<LandMethod, string>>>({});
  const [withoutIncoming, setWithoutIncoming] = useState(false);
  const title = live.sessions.value.findLast((it) => it.worktreeId === id && it.title)?.title;
  const squashed = uncommitted > 0 ? [...commits, title ?? `Work on ${branchName(worktree)}`] : commits;
  const message = typed[method] ??
    (method === "squash" ? squashMessage(squashed) : `Merge branch '${branch ?? "HEAD"}'`);

  const land = useAction(async () => {
    const what = { worktreeIds: [id], versions: { [id]: version }, messages: { [id]: message } };
    const { items } = await live.api.landings.join(repoId, { ...what, method, fix, withoutIncoming, after: after?.id });
    onClose();
    onJoined?.();
    toastWhenLanded(live, items[0]!);
  });
  const what = uncommitted > 0
    ? `Commit ${count(uncommitted, "file")} and land`
    : `Land ${count(Math.max(worktree.ahead, commits.length), "commit")}`;
  const when = after ? `, after ${branchName(after)}` : "";
  return (
    <MessageForm title={`${what} on ${target}${when}`} verb="Land" action={land} onClose={onClose}>
      {open.length > 0 && (
        <section aria-label="Open comments">
          <h3 class="text-sm font-medium">{count(open.length, "comment is", "comments are")} still open</h3>
          <div class="-mx-2 max-h-56 overflow-y-auto">
            {open.map((it) => <Comment key={it.id} worktreeId={id} comment={it} detached />)}
          </div>
        </section>
      )}
      <MethodChoice {...choices} name="method" />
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
      <FixChoice {...choices} repo={live.repo(repoId)} />
    </MessageForm>
  );
}

/** Any other outcome has a card of its own. */
function toastWhenLanded({ client, api }: Live, joined: QueuedLanding): void {
  const { id, repoId } = joined;
  let isOver = false;
  const look = async (): Promise<void> => {
    const listed = (await api.landings.list(repoId)).items.find((it) => it.id === id);
    // An older release lands at once, and keeps no list.
    const landing = listed ?? { ...joined, takeBack: null };
    if (isOver || isInLine(landing)) return;
    isOver = true;
    stop();
    if (landing.state !== "landed") return;
    const { name, target, reason, takeBack } = landing;
    const undo = (): unknown => api.landings.undo(landing).then(() => toast(`${target} is as it was`));
    toast(
      `Landed on ${target}: ${name}. ${reason ?? ""}`,
      takeBack === "undo" ? { label: "Undo", run: undo } : undefined,
    );
  };
  const lookAgain = (): unknown => look().catch(() => {/* It looks again on reconnecting. */});
  const stop = client.watch(`landings:${repoId}`, lookAgain);
  lookAgain();
}
