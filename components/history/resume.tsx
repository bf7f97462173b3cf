// Going on with a conversation, without ever letting two processes write to it.

import { GitFork } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { PastConversation } from "../../protocol/history.ts";
import type { ApiError } from "../../protocol/rest.ts";
import type { SessionSummary } from "../../protocol/sessions.ts";
import { useLive } from "../live/live.ts";
import { openNewSession } from "../sessions/actions.ts";
import { Button, type ButtonProps, IconButton } from "../ui/button.tsx";
import { Actions, Modal } from "../ui/modal.tsx";
import { Notice } from "../ui/notice.tsx";

type Way = "resume" | "fork" | "takeOver";

export function useLiveSession(id: string): SessionSummary | undefined {
  return useLive().sessions.value.find(({ claudeSessionId, status }) => claudeSessionId === id && status !== "exited");
}

/** `inList` is quieter, and on a phone leaves Fork to the conversation's own page. */
export function Resume({ item, inList }: { item: PastConversation; inList?: boolean }): VNode {
  const variant = inList ? "secondary" : "primary";
  const session = useLiveSession(item.claudeSessionId);
  const [busy, setBusy] = useState<Way | null>(null);
  const [refusal, setRefusal] = useState<ApiError | null>(null);
  const close = (): void => setRefusal(null);

  function button(way: Way): ButtonProps {
    async function onClick(): Promise<void> {
      setBusy(way);
      const request = { resume: item.claudeSessionId, fork: way === "fork", takeOver: way === "takeOver" };
      await openNewSession({ command: "claude", ...request }).then(close, setRefusal);
      setBusy(null);
    }
    return { onClick, busy: busy === way, disabled: busy !== null };
  }

  return (
    <div class="flex shrink-0 items-center sm:gap-1">
      {session?.managed
        ? <Button variant={variant} class="min-w-22!" href={`/sessions/${session.id}`}>Open</Button>
        : <Button variant={variant} class="min-w-22!" {...button("resume")}>Resume</Button>}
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
              <b class="font-medium text-ink">Take over</b>{" "}
              ends that Claude{session?.pid && ` (process ${session.pid})`}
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
        : refusal && (
          <Modal title="Claude was not started" onClose={close}>
            <Notice>{refusal.message}</Notice>
          </Modal>
        )}
    </div>
  );
}
