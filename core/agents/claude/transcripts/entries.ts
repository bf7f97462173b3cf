// Turns a record into what a reader sees of it. Most records are bookkeeping, and give nothing.

import { stripVTControlCharacters } from "node:util";
import type { EntryBody } from "../../../../protocol/conversation.ts";
import { type Fields, fields, text } from "../../../history/records.ts";
import { blocksOf } from "./records.ts";
import { toolCall, toolResult } from "./tools.ts";

/** The kinds of record, as `sniff` names them, that can give an entry. */
export function isReadable(kind: string): boolean {
  return ["user", "tool-result", "assistant", "system"].includes(kind);
}

export function entriesOf(record: Fields): EntryBody[] {
  const content = fields(record.message).content;
  switch (record.type) {
    case "user":
      return record.isMeta === true ? [] : fromUser(blocksOf(content), record);
    case "assistant":
      return blocksOf(content).flatMap((block) => fromAssistant(block, record));
    case "system":
      return fromSystem(record);
    case "attachment": {
      // A prompt that was typed in the middle of a turn.
      const { type, prompt } = fields(record.attachment);
      return type === "queued_command" ? fromUser(blocksOf(prompt), record) : [];
    }
    default:
      return [];
  }
}

/** A prompt as the conversation will show it. Empty for a message of Claude Code's own, such as a background task's end. */
export function promptTextOf(prompt: string): string {
  const [entry] = fromUser([{ text: prompt }], {});
  return entry?.kind === "prompt" || entry?.kind === "command" ? entry.text : "";
}

function fromUser(blocks: Fields[], record: Fields): EntryBody[] {
  const results = blocks.filter(({ type }) => type === "tool_result").map((block) => toolResult(block, record));
  const images = blocks.filter(({ type }) => type === "image").length;
  const words = blocks.map((block) => text(block.text)).filter((part) => !part.startsWith("<system-reminder>"))
    .join("\n").trim();

  if (record.isCompactSummary === true) return [{ kind: "summary", text: words }];
  if (words.startsWith("[Request interrupted by user")) return [{ kind: "interruption", text: "Interrupted" }];
  if (!words && images === 0) return results;
  const prompt = words.replace(/<\/?pasted_content\b[^<>]{0,200}>\n?/g, "").trim();
  return [...results, ...fromMarkup(words) ?? [{ kind: "prompt", text: prompt, images }]];
}

function fromAssistant(block: Fields, record: Fields): EntryBody[] {
  if (block.type === "tool_use") return [toolCall(block, text(record.cwd))];
  if (block.type === "thinking") return worded("thinking", text(block.thinking));
  if (record.isApiErrorMessage === true) return worded("error", text(block.text));
  // Claude Code pads an unanswered prompt with a reply of its own when a conversation is resumed.
  return fields(record.message).model === "<synthetic>" ? [] : worded("reply", text(block.text));
}

function fromSystem(record: Fields): EntryBody[] {
  const content = text(record.content);
  if (record.subtype === "local_command") return fromMarkup(content) ?? [];
  if (record.subtype === "compact_boundary") return worded("notice", content);
  return record.level === "error" || record.level === "warning"
    ? worded("notice", stripVTControlCharacters(content))
    : [];
}

/** Claude Code records commands, their output and background tasks as messages in tags. Undefined for other text. */
function fromMarkup(markup: string): EntryBody[] | undefined {
  const tag = (name: string): string => {
    const start = markup.indexOf(`<${name}>`);
    const end = markup.indexOf(`</${name}>`, start);
    return start < 0 || end < 0 ? "" : markup.slice(start + name.length + 2, end);
  };
  const [, opening] = /^<(command|bash-input|bash|local-command|task-notification)[->]/.exec(markup) ?? [];
  switch (opening) {
    case "command":
      return worded("command", `${tag("command-name")} ${tag("command-args")}`);
    case "bash-input":
      return worded("command", `! ${tag("bash-input")}`);
    case "bash":
    case "local-command":
      return worded("output", stripVTControlCharacters(`${tag(`${opening}-stdout`)}\n${tag(`${opening}-stderr`)}`));
    case "task-notification":
      return worded("notice", tag("summary"));
    default:
      return undefined;
  }
}

function worded(kind: Exclude<EntryBody["kind"], "prompt" | "call" | "result">, words: string): EntryBody[] {
  return words.trim() ? [{ kind, text: words.trim() }] : [];
}
