// Tool calls and their results, as a reader wants to see them.

import type { ToolCall, ToolResult } from "../../../../protocol/conversation.ts";
import { editDiff } from "../edit_diff.ts";
import { count, type Fields, fields, list, oneLine, text } from "../../../history/records.ts";
import { blocksOf } from "./records.ts";

const SUMMARY_CHARS = 200;
/** The inputs that say what a call acts on, the most telling first. */
const SUBJECTS = ["command", "pattern", "file_path", "notebook_path", "url", "query", "subject", "description"];
const DECLINED = "The user doesn't want to proceed";
const REASON_FOLLOWS = "the user said:\n";
const DECISION_CHARS = 500;

export function toolCall(block: Fields, cwd: string): ToolCall {
  const name = text(block.name);
  const input = fields(block.input);
  const subject = subjectOf(input);
  const summary = oneLine(
    cwd && subject.startsWith(`${cwd}/`) ? subject.slice(cwd.length + 1) : subject,
    SUMMARY_CHARS,
  );
  return { kind: "call", callId: text(block.id), name, summary, input, diff: requestedDiff(name, input) };
}

/** `record` holds the block, and beside it Claude Code's own account of the result. */
export function toolResult(block: Fields, record: Fields): ToolResult {
  const details = fields(record.toolUseResult);
  const output = blocksOf(block.content).map((part) => part.type === "image" ? "[Image]" : text(part.text)).join("\n");
  const isDeclined = record.toolDenialByPerson === true || Boolean(record.toolDenialKind) ||
    output.startsWith(DECLINED);
  // A hook's reason is the whole output, and one that was typed in the terminal ends it.
  const reason = output.startsWith(DECLINED) ? output.split(REASON_FOLLOWS)[1] ?? "" : output;
  const decision = isDeclined ? reason : Object.values(fields(details.answers)).map(text).join(" · ");
  return {
    kind: "result",
    callId: text(block.tool_use_id),
    outcome: block.is_error !== true ? "done" : isDeclined ? "declined" : "failed",
    text: output.replace(/^<tool_use_error>|<\/tool_use_error>$/g, ""),
    diff: list(details.structuredPatch).map(fields).map(hunk).join("\n") || undefined,
    decision: oneLine(decision, DECISION_CHARS) || undefined,
    agentId: text(details.agentId) || undefined,
  };
}

function subjectOf(input: Fields): string {
  const question = fields(list(input.questions)[0]).question;
  const task = input.taskId === undefined ? "" : `#${text(input.taskId)} ${text(input.status).replace("_", " ")}`;
  const todo = list(input.todos).map(fields).find(({ status }) => status !== "completed")?.content;
  const heading = text(input.plan).match(/[^#\s].*/)?.[0];
  const candidates = [...SUBJECTS.map((key) => input[key]), heading, question, task, todo, ...Object.values(input)];
  return candidates.map(text).find(Boolean) ?? "";
}

function requestedDiff(name: string, input: Fields): string | undefined {
  const replacement = (edit: Fields): string[] => editDiff(text(edit.old_string), text(edit.new_string));
  if (name === "Write") return editDiff("", text(input.content)).join("\n");
  if (name === "Edit") return replacement(input).join("\n");
  if (name === "MultiEdit") return list(input.edits).map(fields).flatMap(replacement).join("\n");
  return undefined;
}

function hunk({ oldStart, oldLines, newStart, newLines, lines }: Fields): string {
  const header = `@@ -${count(oldStart)},${count(oldLines)} +${count(newStart)},${count(newLines)} @@`;
  return [header, ...list(lines).map(text)].join("\n");
}
