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
  permission: {
    yes: "Allow",
    always: "Always allow",
    no: "Deny",
    explain: "Deny with a reason…",
    field: "Reason",
    send: "Deny and send",
  },
  plan: {
    yes: "Approve",
    always: "Approve and allow more",
    no: "Reject",
    explain: "Give feedback…",
    field: "Feedback",
    send: "Send feedback",
  },
};

export function Decision({ dialog, reply }: { dialog: Dialog; reply: Reply }): VNode {
  const words = WORDS[dialog.kind === "plan" ? "plan" : "permission"];
  const allow = dialog.options.find(({ intent }) => intent === "allow");
  const deny = dialog.options.find(({ intent }) => intent === "deny");
  const others = dialog.options.filter((option) => option !== allow && option !== deny);
  const yes = allow && (() => reply.send({ optionId: allow.id }));
  const no = deny && (() => reply.send({ optionId: deny.id }));

  const [text, setOwnText] = useState<string | null>(null);
  const setText = (next: string | null): void => {
    setOwnText(next);
    reply.noteTyped(next ?? "");
  };
  // A lasting grant has the longest label, and on a phone that would make it the largest button.
  const [showsOthers, showOthers] = useState(false);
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
          placeholder={`Tell ${reply.agent} what to do instead`}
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
      {explain && (
        <Button variant="ghost" class="max-sm:px-1.5! max-sm:text-xs" onClick={explain}>{words.explain}</Button>
      )}
      {others.length > 0 && !showsOthers && (
        <Button
          variant="ghost"
          class="ml-auto px-1.5! text-xs sm:hidden"
          onClick={() => showOthers(true)}
        >
          {others.some(({ intent }) => intent === "allow_always") ? `${words.always}…` : "More…"}
        </Button>
      )}
      {others.map(({ id, label }) => (
        <ReplyButton
          key={id}
          reply={reply}
          variant="ghost"
          class={`text-left font-normal max-sm:w-full max-sm:justify-start max-sm:border max-sm:text-xs ${
            showsOthers ? "" : "max-sm:hidden"
          }`}
          onClick={() => reply.send({ optionId: id })}
        >
          {makeVisible(label)}
        </ReplyButton>
      ))}
    </ReplyBar>
  );
}
