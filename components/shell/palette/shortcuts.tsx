// The list of keys.

import type { VNode } from "preact";
import { Key } from "../../ui/badge.tsx";
import { Modal } from "../../ui/modal.tsx";

const GROUPS: Record<string, [keys: string[], does: string][]> = {
  "Everywhere": [
    [["Ctrl K", "⌘ K"], "Search and commands"],
    [["N"], "New task"],
    [["D"], "Dashboard"],
    [["U"], "Undo, while it is offered"],
    [["Ctrl Enter"], "Submit a form"],
    [["?"], "This list"],
  ],
  "Needs you": [
    [["J", "K"], "Next, previous"],
    [["Y"], "Allow once, or approve the plan"],
    [["X"], "Deny"],
    [["1–9"], "Pick an option"],
    [["R"], "Give a reason or feedback"],
    [["C"], "Reply to a finished turn"],
    [["L"], "Land its work"],
    [["E"], "Mark as read"],
    [["O"], "Open the session"],
  ],
  "Session": [
    [["1", "2", "3"], "Conversation, Terminal, Changes"],
    [["[", "]"], "Previous, next session"],
    [["Y", "X", "R"], "Allow, deny, give a reason"],
    [["C"], "Write a prompt"],
    [["T"], "Type in the terminal"],
  ],
  "Changes": [
    [["L"], "Commit, and then land"],
    [["↑", "↓"], "Previous, next line"],
  ],
  "Terminal, where every other key is the program's": [
    [["Ctrl Shift K", "⌘ K"], "Commands"],
    [["Ctrl Shift F", "⌘ F"], "Find"],
    [["Ctrl Shift C", "⌘ C"], "Copy"],
    [["Ctrl Shift V", "⌘ V"], "Paste"],
    [["Shift Enter"], "New line"],
    [["Ctrl Shift L"], "Leave the terminal"],
  ],
};

export function Shortcuts({ onClose }: { onClose(): void }): VNode {
  return (
    <Modal title="Keyboard shortcuts" onClose={onClose}>
      <div class="gap-6 sm:columns-2">
        {Object.entries(GROUPS).map(([group, shortcuts]) => (
          <section key={group} class="mb-3 break-inside-avoid">
            <h3 class="mb-1 text-xs font-medium text-muted">{group}</h3>
            <dl>
              {shortcuts.map(([keys, does]) => (
                <div key={does} class="flex items-center justify-between gap-3 py-0.5 text-sm">
                  <dt>{does}</dt>
                  <dd class="flex shrink-0 gap-1 *:inline!">{keys.map((key) => <Key key={key}>{key}</Key>)}</dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
    </Modal>
  );
}
