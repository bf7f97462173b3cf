// Answers a menu by one of its own labels, or an unknown dialog by a key.

import type { VNode } from "preact";
import type { Dialog } from "../../../protocol/dialogs.ts";
import { makeVisible } from "../../../protocol/visible.ts";
import { useKeys } from "../../ui/use_keys.ts";
import { type Reply, ReplyBar, ReplyButton } from "./reply.tsx";

export function Options({ dialog: { kind, options }, reply }: { dialog: Dialog; reply: Reply }): VNode {
  const isMenu = kind === "choice";
  const choices = options.map(({ id }) => () => reply.send({ optionId: id }));
  useKeys(reply.hasKeys && isMenu ? Object.fromEntries(choices.map((choose, index) => [index + 1, choose])) : {});
  return (
    <ReplyBar>
      {options.map(({ id, label }, index) => (
        <ReplyButton
          key={id}
          reply={reply}
          shortcut={isMenu && index < 9 ? String(index + 1) : undefined}
          class={isMenu ? "max-sm:w-full" : ""}
          onClick={choices[index]}
        >
          {makeVisible(label)}
        </ReplyButton>
      ))}
    </ReplyBar>
  );
}
