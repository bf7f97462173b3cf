// Turns what a terminal shows into what a client is shown.

import { createHash } from "node:crypto";
import type { DialogOption, Question } from "../../../../protocol/dialogs.ts";
import { KEY_OPTIONS } from "../../screen/keys.ts";
import { squeeze } from "../../screen/squeeze.ts";
import type { Row } from "../screen/menu.ts";
import type { ScreenDialog } from "../screen/parse.ts";
import { withoutTicks } from "../../screen/ticks.ts";
import { type Content, describeCall, type ToolCall } from "./tool_call.ts";

/** A dialog that no hook holds. */
export interface Reading {
  content: Content;
  /** Differs between dialogs, but not when the cursor moves within one. */
  fingerprint: string;
  /** For a screen that is not understood. It stays the same while only a timer or a spinner moves, and no key is pressed. */
  outline?: string;
  call?: ToolCall;
  shown?: ScreenDialog;
}

/**
 * `call` is the tool call that it is about, if that is known. It gives the whole of what the screen shows a part of.
 * `inputs` is the terminal's count of them.
 */
export function readScreen(shown: ScreenDialog, call?: ToolCall, inputs = 0): Reading {
  // The tabs above a question change as it is answered.
  const fingerprint = digest(shown.kind + (shown.kind === "question" && shown.question || shown.text));
  const { kind, title, question, detail, subagent, cut, reason } = shown;
  if (kind === "unknown") {
    const content: Content = {
      kind,
      title: title || "Claude is waiting",
      detail,
      format: "screen",
      options: KEY_OPTIONS,
    };
    return { fingerprint, outline: digest(`${inputs}:${withoutTicks(shown.text)}`), shown, content };
  }

  const options = shown.rows.filter((row) => !isButton(shown, row)).map((row) => optionOf(shown, row));
  const described = call && describeCall({ ...call, subagent: subagent ?? call.subagent });
  if (described?.detail) return { fingerprint, shown, call, content: { ...described, reason, options } };

  // Claude shortens a long value in place, with an ellipsis.
  const truncated = cut || (kind === "permission" && detail.includes("…")) || undefined;
  const content: Content = { kind, title: title || question, detail, reason, subagent, options, truncated };
  if (kind === "permission") {
    const description = title.startsWith("Bash") ? undefined : question;
    Object.assign(content, { format: "command", description });
  }
  if (kind === "question") Object.assign(content, question ? { questions: [questionOf(shown)] } : { kind: "choice" });
  return { fingerprint, shown, call, content };
}

/** For a session in another terminal, whose screen cannot be read. */
export function readElsewhere(pending: ToolCall[]): Reading {
  const call = pending.length === 1 ? pending[0] : undefined;
  const described = call ? describeCall(call) : { kind: "unknown" as const, title: "Claude is waiting", detail: "" };
  return { fingerprint: "", call, content: { ...described, questions: undefined, options: [] } };
}

/** An id names a label and never a position, so an answer cannot reach an option that has taken another's place. */
export function optionOf(shown: ScreenDialog, row: Row): DialogOption {
  const label = shown.kind === "question" ? row.head : row.label;
  const intent = intentOf(shown, row);
  const isOnly = shown.rows.filter((other) => intentOf(shown, other) === intent).length === 1;
  const isNamed = isOnly && (intent === "allow" || intent === "deny");
  return { id: isNamed ? intent : digest(shown.question + label), label: withScope(shown, label), intent };
}

/** Claude names one worktree or none, though it saves the rule for all of them. */
function withScope({ kind }: ScreenDialog, label: string): string {
  const savesRule = kind === "permission" && /^Yes, and don.t ask again/.test(label) && !/this session/.test(label);
  return savesRule ? `${label} (in every worktree of this project)` : label;
}

/** The row where an answer of the user's own is typed. What is typed there replaces its label. */
export function freeTextRow({ rows }: ScreenDialog): Row | undefined {
  return rows.findLast(({ number, head }) => number !== undefined && head !== "Chat about this");
}

function isButton({ kind }: ScreenDialog, { number }: Row): boolean {
  return kind === "question" && number === undefined;
}

function intentOf({ kind, rows }: ScreenDialog, row: Row): DialogOption["intent"] {
  const { label } = row;
  if (kind === "question") return "other";
  if (kind === "plan") {
    if (row === rows.at(-1)) return "deny";
    return /^Yes(, manually approve edits)?$/.test(label) ? "allow" : /^Yes\b/.test(label) ? "allow_always" : "other";
  }
  if (/^No\b/.test(label)) return "deny";
  if (!/^Yes\b/.test(label)) return "other";
  // Claude remembers a yes to a folder, a key or a mode.
  if (kind === "choice") return "allow_always";
  if (label === "Yes") return "allow";
  // The first yes says more only when someone has amended it.
  const isAmended = row === rows.find(({ head }) => head.startsWith("Yes"));
  return isAmended || /auto mode/.test(label) ? "other" : "allow_always";
}

function questionOf(shown: ScreenDialog): Question {
  const { rows, question } = shown;
  const offered = rows.slice(0, rows.findIndex((row) => row === freeTextRow(shown)));
  return {
    question,
    multiSelect: rows.some(({ checked }) => checked !== undefined),
    options: offered.map(({ head, rest }) => ({ label: head, description: rest || undefined })),
  };
}

function digest(text: string): string {
  return createHash("sha256").update(squeeze(text)).digest("hex").slice(0, 16);
}
