// The command palette.

import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { useLive } from "../../client/live.ts";
import { TextInput, VERBATIM } from "../../ui/field.tsx";
import { Modal } from "../../ui/modal.tsx";
import { matching, type PaletteCommand, paletteCommands } from "./commands.ts";

const MAX_SHOWN = 50;

export function Palette({ onClose }: { onClose(): void }): VNode {
  const live = useLive();
  // Taken once, so that the list does not change under Enter.
  const [commands] = useState(() => paletteCommands(live));
  const [query, setQuery] = useState("");
  const [selected, setSelected] = useState(0);
  const shown = matching(commands, query).slice(0, MAX_SHOWN);
  useEffect(() => void document.getElementById(`command-${selected}`)?.scrollIntoView({ block: "nearest" }), [
    selected,
  ]);

  function choose(command: PaletteCommand | undefined): void {
    if (!command) return;
    onClose();
    command.run();
  }

  function onKeyDown(event: KeyboardEvent): void {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (step) setSelected((selected + step + shown.length) % shown.length);
    else if (event.key === "Enter" && !event.isComposing) choose(shown[selected]);
    else return;
    event.preventDefault();
  }

  return (
    <Modal title="Search and commands" onClose={onClose}>
      <TextInput
        {...VERBATIM}
        autofocus
        role="combobox"
        aria-label="Session, worktree or action"
        aria-expanded="true"
        aria-controls="commands"
        aria-activedescendant={shown[selected] && `command-${selected}`}
        placeholder="Session, worktree or action"
        value={query}
        onInput={({ currentTarget }) => {
          setQuery(currentTarget.value);
          setSelected(0);
        }}
        onKeyDown={onKeyDown}
      />
      <div id="commands" role="listbox" aria-label="Commands" class="-mx-2 max-h-96 overflow-y-auto empty:hidden">
        {shown.map((command, index) => (
          <div
            key={index}
            id={`command-${index}`}
            role="option"
            aria-selected={index === selected}
            onClick={() => choose(command)}
            class="flex min-h-9 cursor-pointer items-center gap-2.5 rounded-md px-2 text-sm hover:bg-sunken aria-selected:bg-accent-soft touch:min-h-11"
          >
            <command.icon size={16} class="text-muted" />
            <span class="truncate">{command.label}</span>
            <span class="min-w-16 flex-1 truncate text-right text-xs text-muted">{command.place}</span>
          </div>
        ))}
      </div>
      {shown.length === 0 && <p class="py-4 text-center text-sm text-muted">Nothing matches. Try fewer words.</p>}
    </Modal>
  );
}
