// The subfolder of a new task. Few tasks have one, so the field appears on request.

import { FolderTree } from "lucide-preact";
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Button } from "../../ui/button.tsx";
import { Field, TextInput, VERBATIM } from "../../ui/field.tsx";

export function SubfolderField({ value, onInput }: { value: string; onInput(value: string): void }): VNode {
  const [isOpen, setOpen] = useState(false);
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => box.current?.querySelector("input")?.focus(), [isOpen]);
  if (!isOpen) {
    return (
      <Button variant="ghost" icon={FolderTree} class="-my-2 -ml-3 self-start" onClick={() => setOpen(true)}>
        In a subfolder…
      </Button>
    );
  }
  return (
    <div ref={box}>
      <Field label="Subfolder" hint="Claude starts there, as in a repository with several applications.">
        <TextInput
          {...VERBATIM}
          class="font-mono"
          placeholder="apps/web"
          value={value}
          onInput={({ currentTarget }) => onInput(currentTarget.value)}
        />
      </Field>
    </div>
  );
}
