// A sheet that asks for a commit message.

import type { ComponentChildren, VNode } from "preact";
import { Button } from "../../ui/button.tsx";
import { Field, TextArea } from "../../ui/field.tsx";
import { Actions, Modal } from "../../ui/modal.tsx";
import { Notice } from "../../ui/notice.tsx";
import { type Action, submitOnCtrlEnter, submits } from "../../ui/use_action.ts";

interface FormProps {
  title: string;
  verb: string;
  action: Action<[]>;
  onClose(): void;
  children: ComponentChildren;
}

export function MessageForm({ title, verb, action, onClose, children }: FormProps): VNode {
  return (
    <Modal title={title} onClose={() => onClose()}>
      <form class="flex flex-col gap-3" onSubmit={submits(action.run)} onKeyDown={submitOnCtrlEnter}>
        {children}
        <Notice>{action.error}</Notice>
        <Actions>
          <Button type="submit" variant="primary" busy={action.busy}>{verb}</Button>
        </Actions>
      </form>
    </Modal>
  );
}

export function Message(
  { onInput, ...props }: { value: string; autofocus?: boolean; onInput(text: string): void },
): VNode {
  return (
    <Field label="Message">
      <TextArea {...props} required rows={3} onInput={({ currentTarget }) => onInput(currentTarget.value)} />
    </Field>
  );
}
