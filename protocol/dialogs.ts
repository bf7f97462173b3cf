// What Claude asks, and how it is answered.

export interface Dialog {
  /** Names this one appearance, and is never reused. */
  id: string;
  /** `choice` is folder trust or any other menu. */
  kind: "permission" | "question" | "plan" | "choice" | "unknown";
  title: string;
  /** The whole command, diff or plan. For `unknown`, the screen's text. */
  detail: string;
  /** How to show `detail`. Plain text when left out. */
  format?: "command" | "diff" | "markdown" | "screen";
  /** Claude's own account of why it asks, or the file that an edit changes. */
  description?: string;
  /** Why this request needs a person, such as a hook's or a rule's reason, or a warning of danger. */
  reason?: string;
  /** Only part of the detail could be read. */
  truncated?: boolean;
  /** The kind of subagent that asks, when it is not the main conversation. */
  subagent?: string;
  openedAt: number;
  /** Empty, with no questions either, when only the session's own terminal can answer. */
  options: DialogOption[];
  questions?: Question[];
}

export interface DialogOption {
  id: string;
  label: string;
  /** `allow` means this once and nothing more. */
  intent: "allow" | "allow_always" | "deny" | "other";
}

export interface Question {
  question: string;
  multiSelect: boolean;
  options: { label: string; description?: string }[];
}

export interface Answer {
  dialogId: string;
  optionId?: string;
  /** A reason for denying, or feedback on a plan. With it the turn goes on; a bare denial ends it. */
  text?: string;
  /** Each question's chosen labels, or free text. */
  answers?: Record<string, string[]>;
}
