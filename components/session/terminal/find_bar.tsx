// Searches a terminal's screen and scrollback.

import { ChevronDown, ChevronUp, X } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { IconButton } from "../../ui/button.tsx";
import { TextInput, VERBATIM } from "../../ui/field.tsx";
import type { TerminalView } from "./view.ts";

export function FindBar({ view: { search, terminal }, onClose }: { view: TerminalView; onClose(): void }): VNode {
  const bar = useRef<HTMLDivElement>(null);
  const [query, setQuery] = useState("");
  const [found, setFound] = useState(true);
  const older = (): void => setFound(search.findPrevious(query) || !query);
  const newer = (): void => setFound(search.findNext(query) || !query);
  useEffect(older, [query]);
  useEffect(() => bar.current?.querySelector("input")?.focus(), []);

  function close(): void {
    onClose();
    terminal.focus();
  }

  return (
    <div ref={bar} role="search" class="flex items-center gap-1 rounded-lg border bg-surface p-1">
      <TextInput
        {...VERBATIM}
        aria-label="Find in the terminal"
        placeholder="Find"
        onInput={({ currentTarget }) => setQuery(currentTarget.value)}
        onKeyDown={({ key, shiftKey }) => {
          if (key === "Escape") close();
          if (key === "Enter") (shiftKey ? newer : older)();
        }}
      />
      <span role="status" class="shrink-0 text-xs text-danger">{!found && "No match"}</span>
      <IconButton icon={ChevronUp} label="Older match" onClick={older} />
      <IconButton icon={ChevronDown} label="Newer match" onClick={newer} />
      <IconButton icon={X} label="Close" onClick={close} />
    </div>
  );
}
