// A prompt written on a card. Its text is the session's own draft, so it is still there if the card goes.

import { ArrowUp } from "lucide-preact";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { agentName, DEFAULT_AGENT } from "../../../protocol/agents.ts";
import { useApi, useLive } from "../../client/live.ts";
import { textKey } from "../../session/composer/drafts.ts";
import { IconButton } from "../../ui/button.tsx";
import { TextArea } from "../../ui/field.tsx";
import { Notice } from "../../ui/notice.tsx";
import { toast } from "../../ui/toast.tsx";
import { submitOnCtrlEnter, submits, useAction } from "../../ui/use_action.ts";
import { readStored, useStored } from "../../ui/use_stored.ts";

interface Props {
  sessionId: string;
  takesFocus: boolean;
  onFocus(): void;
  onSent(): void;
}

export function ReplyForm({ sessionId, takesFocus, onFocus, onSent }: Props): VNode {
  const api = useApi();
  const command = useLive().session(sessionId)?.command ?? DEFAULT_AGENT;
  const [text, setText] = useStored(textKey(sessionId), "");
  const form = useRef<HTMLFormElement>(null);
  const send = useAction(async () => {
    await api.sessions.prompt(sessionId, { text });
    setText("");
    onSent();
  });
  useLayoutEffect(() => void (takesFocus && form.current?.querySelector("textarea")?.focus()), [takesFocus]);
  const isUnsent = useRef(false);
  isUnsent.current = takesFocus && !send.busy;
  useLayoutEffect(() => () => {
    if (isUnsent.current && readStored(textKey(sessionId))) toast("Your reply is kept as a draft in its session");
  }, []);

  const canSend = text.trim() !== "";
  return (
    <form
      ref={form}
      class="flex flex-col gap-2"
      onSubmit={submits(() => canSend && send.run())}
      onKeyDown={submitOnCtrlEnter}
    >
      <Notice>{send.error}</Notice>
      <div class="flex items-end gap-2">
        <TextArea
          rows={1}
          aria-label="Reply"
          placeholder={`Message ${agentName(command)}`}
          class="max-h-40 resize-none py-1! field-sizing-content touch:py-2!"
          value={text}
          readOnly={send.busy}
          onFocus={onFocus}
          onInput={({ currentTarget }) => setText(currentTarget.value)}
        />
        <IconButton icon={ArrowUp} label="Send" type="submit" variant="primary" busy={send.busy} disabled={!canSend} />
      </div>
    </form>
  );
}
