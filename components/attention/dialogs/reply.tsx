// What every way of answering a dialog is made of.

import type { ComponentChildren, VNode } from "preact";
import type { Answer } from "../../../protocol/dialogs.ts";
import { Key } from "../../ui/badge.tsx";
import { Button, type ButtonProps } from "../../ui/button.tsx";

export interface Reply {
  /** False while the card has just appeared or moved, is being answered, or cannot reach the daemon. */
  ready: boolean;
  hasKeys: boolean;
  /** The name of who asks. */
  agent: string;
  /** Does nothing unless `ready`. */
  send(choice: Omit<Answer, "dialogId">): void;
  /** Tells the card what is typed in it, so that the text is kept if the card goes. */
  noteTyped(text: string): void;
}

/**
 * Stays in the thumb's reach while a long command scrolls behind it. The two margins cancel out, but a sticky box keeps
 * its margin inside the card, so the buttons never ride up over the command's first lines.
 */
export function ReplyBar({ children }: { children: ComponentChildren }): VNode {
  return (
    <>
      <div class="-mb-40" />
      <div class="sticky bottom-0 mt-40 flex flex-wrap gap-2 rounded-b-lg bg-surface p-3">{children}</div>
    </>
  );
}

export function ReplyButton(props: ButtonProps & { reply: Reply; shortcut?: string }): VNode {
  const { reply, shortcut, children, class: extra = "", ...rest } = props;
  return (
    <Button {...rest} aria-disabled={!reply.ready} class={`max-w-full wrap-anywhere aria-disabled:opacity-60 ${extra}`}>
      {children}
      {shortcut && reply.hasKeys && (
        <span aria-hidden="true" class="flex touch:hidden">
          <Key>{shortcut}</Key>
        </span>
      )}
    </Button>
  );
}
