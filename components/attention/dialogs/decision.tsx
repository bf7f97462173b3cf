// Answers a permission or a plan: yes, yes and more, or no with an optional reason.

import type { VNode } from "preact";
import { useEffect, useId, useState } from "preact/hooks";
import type { Dialog } from "../../../protocol/dialogs.ts";
import { makeVisible } from "../../../protocol/visible.ts";
import { Button } from "../../ui/button.tsx";
import { TextArea } from "../../ui/field.tsx";
import { useKeys } from "../../ui/use_keys.ts";
import { type Reply, ReplyBar, ReplyButton } from "./reply.tsx";

const WORDS = {
  permission: { yes: "Allow", no: "Deny", explain: "Deny with a reason…", field: "Reason", send: "Deny and send" },
  plan: { yes: "Approve", no: "Reject", explain: "Give feedback…", field: "Feedback", send: "Send feedback" },
};

export function Decision({ dialog, reply }: { dialog: Dialog; reply: Reply }): VNode {
  const words = WORDS[dialog.kind === "plan" ? "plan" : "permission"];
  const allow = dialog.options.find(({ intent }) => intent === "allow");
  const deny = dialog.options.find(({ intent }) => intent === "deny");
  const others = dialog.options.filter((option) => option !== allow && option !== deny);
  const yes = allow && (() => reply.send({ optionId: allow.id }));
  const no = deny && (() => reply.send({ optionId: deny.id }));

  const [text, setText] = useState<string | null>(null);
  const fieldId = useId();
  const explain = deny && (() => setText(""));
  useEffect(() => document.getElementById(fieldId)?.focus(), [text === null]);
  useKeys(reply.hasKeys && text === null ? { y: yes, x: no, r: explain } : {});

  if (text !== null) {
    const send = (): void => void (text.trim() && reply.send({ optionId: deny?.id, text }));
    return (
      <ReplyBar>
        <TextArea
          id={fieldId}
          aria-label={words.field}
          placeholder="Tell Claude what to do instead"
          value={text}
          onInput={({ currentTarget }) => setText(currentTarget.value)}
          onKeyDown={({ key, ctrlKey, metaKey }) => {
            if (key === "Escape") setText(null);
            if (key === "Enter" && (ctrlKey || metaKey)) send();
          }}
        />
        <ReplyButton reply={reply} variant="primary" class="max-sm:flex-1" disabled={!text.trim()} onClick={send}>
          {words.send}
        </ReplyButton>
        <Button variant="ghost" onClick={() => setText(null)}>Cancel</Button>
      </ReplyBar>
    );
  }

  const main = "min-w-24 max-sm:flex-1 max-sm:basis-2/5";
  return (
    <ReplyBar>
      {yes && (
        <ReplyButton reply={reply} variant="primary" shortcut="Y" class={main} onClick={yes}>{words.yes}</ReplyButton>
      )}
      {no && <ReplyButton reply={reply} shortcut="X" class={main} onClick={no}>{words.no}</ReplyButton>}
      {others.map(({ id, label }) => (
        <ReplyButton
          key={id}
          reply={reply}
          class="font-normal max-sm:flex-1 max-sm:basis-1/2 max-sm:text-xs"
          onClick={() => reply.send({ optionId: id })}
        >
          {makeVisible(label)}
        </ReplyButton>
      ))}
      {explain && (
        <Button variant="ghost" class="max-sm:flex-1 max-sm:basis-1/4 max-sm:text-xs" onClick={explain}>
          {words.explain}
        </Button>
      )}
    </ReplyBar>
  );
}
