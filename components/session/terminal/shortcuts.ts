// The few keys that a terminal keeps for itself. Each has Cmd, or Ctrl and Shift, which no program can receive.

import type { Terminal } from "@xterm/xterm";

export interface TerminalShortcuts {
  /** Shift+Enter makes a new line, as Claude Code reads Alt+Enter. */
  multiline: boolean;
  onFind(): void;
}

export function addShortcuts(terminal: Terminal, { multiline, onFind }: TerminalShortcuts): void {
  const chords: Record<string, () => unknown> = {
    f: onFind,
    // The command raises the "copy" event that xterm.js fills, and unlike the clipboard API it works without HTTPS.
    c: () => document.execCommand("copy"),
    l: () => terminal.blur(),
  };

  terminal.attachCustomKeyEventHandler((event) => {
    const isChord = event.metaKey || (event.ctrlKey && event.shiftKey);
    const key = event.key.toLowerCase();
    // The browser pastes.
    if (isChord && key === "v") return false;
    const isNewLine = multiline && key === "enter" && event.shiftKey && !event.isComposing;
    const run = isNewLine ? () => terminal.input("\x1b\r") : isChord && chords[key];
    if (!run) return true;
    event.preventDefault();
    if (event.type === "keydown") run();
    return false;
  });
}
