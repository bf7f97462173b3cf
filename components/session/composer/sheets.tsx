// What the composer's menu opens.

import type { VNode } from "preact";
import type { SessionSummary } from "../../../protocol/sessions.ts";
import { Modal } from "../../ui/modal.tsx";
import { ControlsForm } from "../controls_form.tsx";
import { SavedPrompts } from "./saved_prompts.tsx";

interface Props {
  name: "Saved prompts" | "Model and permissions";
  session: SessionSummary;
  draft: string;
  onInput(draft: string): void;
  onClose(): void;
}

export type SheetName = Props["name"];

export function Sheet({ name, session, draft, onInput, onClose }: Props): VNode {
  return (
    <Modal title={name} onClose={onClose}>
      {name === "Saved prompts"
        ? <SavedPrompts draft={draft} onUse={(text) => (onInput(text), onClose())} />
        : <ControlsForm session={session} onDone={onClose} />}
    </Modal>
  );
}
