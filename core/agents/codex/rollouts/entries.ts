// A record as the conversation shows it. Codex writes an item for each thing that it has completed, even from a script.

import type { EntryBody, ToolCall, ToolResult } from "../../../../protocol/conversation.ts";
import { type Fields, fields, list, oneLine, text } from "../../../history/records.ts";
import { errorIn, type RolloutRecord, textOfParts } from "./records.ts";

export const ENTRY_KINDS = ["item_completed", "task_complete", "turn_aborted"];

const SUMMARY_CHARS = 200;

export function entriesOf(record: RolloutRecord): EntryBody[] {
  if (record.kind === "turn_aborted") return [{ kind: "interruption", text: "Interrupted" }];
  if (record.kind === "task_complete") return said("error", errorIn(record));
  const item = fields(record.payload.item);
  const id = text(item.id);
  switch (item.type) {
    case "UserMessage": {
      const images = list(item.content).filter((part) => /image/i.test(text(fields(part).type))).length;
      return [{ kind: "prompt", text: textOfParts(item.content), images }];
    }
    case "AgentMessage":
      return said("reply", textOfParts(item.content));
    case "Plan":
      return said("reply", text(item.text));
    case "Reasoning":
      return said("thinking", textOfParts(item.summary_text));
    case "ContextCompaction":
      return [{ kind: "notice", text: "The conversation was compacted" }];
    case "CommandExecution": {
      const words = list(item.command).map(text);
      const command = /^-l?c$/.test(words[1] ?? "") ? words.slice(2).join(" ") : words.join(" ");
      return [call(id, "Shell", command, { command }), result(id, item, text(item.aggregated_output))];
    }
    case "FileChange":
      return Object.entries(fields(item.changes)).flatMap(([path, change], index) => {
        const [callId, diff] = [`${id}-${index}`, diffOf(fields(change))];
        const { type } = fields(change);
        const name = type === "add" ? "Write" : type === "delete" ? "Delete" : "Edit";
        const edit = { ...call(callId, name, path.split("/").at(-1)!, { file_path: path }), diff };
        return [edit, result(callId, item, text(item.stderr))];
      });
    case "McpToolCall": {
      const output = textOfParts(fields(item.result).content) || text(fields(item.error).message);
      return [call(id, text(item.tool), text(item.server), fields(item.arguments)), result(id, item, output)];
    }
    default:
      return [];
  }
}

function said(kind: "reply" | "thinking" | "error", words: string): EntryBody[] {
  return words ? [{ kind, text: words }] : [];
}

function call(callId: string, name: string, subject: string, input: Fields): ToolCall {
  return { kind: "call", callId, name, summary: oneLine(subject, SUMMARY_CHARS), input };
}

function result(callId: string, { status }: Fields, output: string): ToolResult {
  const outcome = status === "completed" ? "done" : status === "declined" ? "declined" : "failed";
  return { kind: "result", callId, outcome, text: output };
}

function diffOf({ type, content, unified_diff }: Fields): string {
  if (type === "update") return text(unified_diff).trimEnd();
  return text(content).replace(/\n$/, "").split("\n").map((line) => (type === "add" ? "+" : "-") + line).join("\n");
}
