// Going on with a conversation, without ever letting two processes write to it.

import { GitFork } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { agentName, DEFAULT_AGENT } from "../../protocol/agents.ts";
import type { PastConversation } from "../../protocol/history.ts";
import type { ApiError } from "../../protocol/rest.ts";
import type { SessionSummary } from "../../protocol/sessions.ts";
import { branchName } from "../../protocol/standing.ts";
import { useApi, useLive } from "../client/live.ts";
import { useResource } from "../client/use_resource.ts";
import { openNewSession } from "../session/actions.ts";
import { restore } from "../worktree/trash/restore.ts";
import { Button, type ButtonProps, IconButton } from "../ui/button.tsx";
import { Actions, Modal } from "../ui/modal.tsx";
import { Notice } from "../ui/notice.tsx";
import { useAction } from "../ui/use_action.ts";

type Way = "resume" | "fork" | "takeOver";

export function useLiveSession(id: string): SessionSummary | undefined {
  return useLive().sessions.value.find(({ claudeSessionId, status }) => claudeSessionId === id && status !== "exited");
}

/** `inList` is quieter, and on a phone leaves Fork to the conversation's own page. */
export function Resume(
  { item, inList }: {
    item: Pick<PastConversation, "claudeSessionId" | "agent" | "cwd" | "updatedAt">;
    inList?: boolean;
  },
): VNode {
  const api = useApi();
  const { agent = DEFAULT_AGENT } = item;
  const variant = inList ? "secondary" : "primary";
  const session = useLiveSession(item.claudeSessionId);
  const [busy, setBusy] = useState<Way | null>(null);
  const [refusal, setRefusal] = useState<ApiError | null>(null);
  const close = (): void => setRefusal(null);

  async function start(way: Way): Promise<void> {
    setBusy(way);
    const request = { resume: item.claudeSessionId, fork: way === "fork", takeOver: way === "takeOver" };
    await openNewSession(api, { command: agent, ...request }).then(close, setRefusal);
    setBusy(null);
  }
  const button = (way: Way): ButtonProps => ({
    onClick: () => start(way),
    busy: busy === way,
    disabled: busy !== null,
  });

  return (
    <div class="flex shrink-0 items-center sm:gap-1">
      {session?.managed
        ? <Button variant={variant} class="min-w-22!" href={`/sessions/${session.id}`}>Open</Button>
        : <Button variant={variant} class="min-w-22!" {...button("resume")}>{session ? "Take over…" : "Resume"}
        </Button>}
      <IconButton
        {...button("fork")}
        icon={GitFork}
        label="Fork: go on in a copy"
        class={inList ? "max-sm:hidden" : ""}
      />
      {refusal?.code === "conversation_live"
        ? (
          <Modal title="This conversation is open in another terminal" onClose={close}>
            <p class="text-sm text-muted">
              <b class="font-medium text-ink">Take over</b> ends that {agentName(agent)}
              {session?.pid && ` (process ${session.pid})`}
              {session?.activity === "busy" && ", which is working right now,"} and resumes the conversation here.
            </p>
            <p class="text-sm text-muted">
              <b class="font-medium text-ink">Fork</b> leaves it running, and goes on in a copy.
            </p>
            <Actions>
              <Button variant="danger" {...button("takeOver")}>Take over</Button>
              <Button variant="primary" icon={GitFork} {...button("fork")} autofocus>Fork</Button>
            </Actions>
          </Modal>
        )
        : refusal && <NotStarted refusal={refusal} item={item} onRestored={() => start("resume")} onClose={close} />}
    </div>
  );
}

interface NotStartedProps {
  refusal: ApiError;
  item: Pick<PastConversation, "cwd" | "updatedAt">;
  onRestored(): Promise<void>;
  onClose(): void;
}

/** Says why, or offers to restore the conversation's directory if that is in the trash. */
function NotStarted({ refusal, item: { cwd, updatedAt }, onRestored, onClose }: NotStartedProps): VNode | null {
  const api = useApi();
  const trash = useResource((api) => api.trash.list());
  const isGone = refusal.code === "directory_gone";
  // Of several that had this path, its own is the first to have been removed since.
  const entry = isGone &&
    trash.data?.items.findLast(({ path, removedAt }) => removedAt >= updatedAt && `${cwd}/`.startsWith(`${path}/`));
  const action = useAction((trashId: string) => restore(api, trashId).then(onRestored));
  if (isGone && !trash.data && !trash.error) return null;
  return (
    <Modal title={entry ? "Its worktree is in the trash" : "The conversation was not resumed"} onClose={onClose}>
      <Notice>{entry ? action.error : refusal.message}</Notice>
      {entry && (
        <>
          <p class="text-sm text-muted">
            A conversation goes on where it began, so {branchName(entry)} comes back first.
          </p>
          <Actions>
            <Button autofocus variant="primary" busy={action.busy} onClick={() => action.run(entry.id)}>
              Restore and resume
            </Button>
          </Actions>
        </>
      )}
    </Modal>
  );
}
