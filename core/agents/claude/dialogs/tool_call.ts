// A tool call that waits for the user, and how it is put to them.

import { isDeepStrictEqual } from "node:util";
import * as v from "valibot";
import type { Dialog, Question } from "../../../../protocol/dialogs.ts";
import { editDiff } from "../edit_diff.ts";
import { readWriteTarget, UNREADABLE, type WriteTarget } from "./write_target.ts";

export interface ToolCall {
  /** Known from the transcript, but not from a hook. */
  id?: string;
  name: string;
  input: Record<string, unknown>;
  /** The kind of subagent that makes it. */
  subagent?: string;
}

/** A dialog, apart from which appearance it is. */
export type Content = Omit<Dialog, "id" | "openedAt">;
type Description = Pick<Content, "title" | "detail" | "format" | "description" | "questions" | "truncated">;

const optionalText = v.optional(v.string());
const Command = v.object({ command: v.string(), description: optionalText });
const Edit = v.object({ file_path: v.string(), old_string: v.string(), new_string: v.string() });
const Write = v.object({ file_path: v.string(), content: v.string() });
const Questions = v.array(v.object({
  question: v.string(),
  multiSelect: v.optional(v.boolean(), false),
  options: v.array(v.object({ label: v.string(), description: optionalText })),
}));

export function isSameCall(a: ToolCall, b: ToolCall): boolean {
  return a.id && b.id ? a.id === b.id : a.name === b.name && isDeepStrictEqual(a.input, b.input);
}

/** For calls of one wait. A plan comes alone, and its hook has text that the transcript may lack. */
export function isSameRequest(a: ToolCall, b: ToolCall): boolean {
  return kindOf(a) === "plan" ? a.name === b.name : isSameCall(a, b);
}

export function questionsOf({ name, input }: ToolCall): Question[] {
  const parsed = v.safeParse(Questions, input.questions);
  return name === "AskUserQuestion" && parsed.success ? parsed.output : [];
}

export function kindOf(call: ToolCall): "permission" | "question" | "plan" {
  if (call.name === "ExitPlanMode") return "plan";
  return questionsOf(call).length > 0 ? "question" : "permission";
}

const writeTargets = new WeakMap<ToolCall["input"], WriteTarget>();

/** Reads the file that a Write would replace. Without this, `describeCall` says that it cannot be shown. */
export async function prepareCall({ name, input }: ToolCall): Promise<void> {
  if (name !== "Write" || !v.is(Write, input) || writeTargets.has(input)) return;
  writeTargets.set(input, await readWriteTarget(input.file_path));
}

/** A description may compare whole files, and a dialog on screen is described again at every redraw. */
const descriptions = new WeakMap<ToolCall["input"], Description>();

export function describeCall(call: ToolCall): Omit<Content, "options"> {
  const description = descriptions.get(call.input) ?? describe(call);
  descriptions.set(call.input, description);
  return { kind: kindOf(call), subagent: call.subagent, ...description };
}

function describe(call: ToolCall): Description {
  const { name, input } = call;
  const questions = questionsOf(call);
  if (questions[0]) {
    const title = questions.length === 1 ? questions[0].question : `${questions.length} questions`;
    return { title, detail: questions.map(({ question }) => question).join("\n"), questions };
  }
  if (name === "ExitPlanMode") {
    return { title: "Approve this plan?", detail: String(input.plan ?? ""), format: "markdown" };
  }
  if (name === "Bash" && v.is(Command, input)) {
    const title = call.input.dangerouslyDisableSandbox ? "Run a command outside the sandbox" : "Run a command";
    return { title, detail: input.command, format: "command", description: input.description };
  }
  if (name === "Edit" && v.is(Edit, input)) {
    const title = call.input.replace_all ? "Edit a file, at every match" : "Edit a file";
    return { title, ...diff(input.file_path, input.old_string, input.new_string) };
  }
  if (name === "Write" && v.is(Write, input)) {
    return describeWrite(input.file_path, input.content, writeTargets.get(input));
  }

  const fields = Object.entries(input).map(([key, value]) =>
    `${key}: ${typeof value === "string" ? value : JSON.stringify(value, null, 2)}`
  );
  const title = { Read: "Read a file", WebFetch: "Fetch a page" }[name] ??
    `Use ${name.replace(/^mcp__(.+?)__(.+)$/, "$2, of the MCP server $1")}`;
  return { title, detail: fields.join("\n"), format: "command" };
}

function describeWrite(path: string, content: string, { exists, text, linksTo } = UNREADABLE): Description {
  const shown = diff(path, text ?? "", content);
  const description = linksTo ? `${path}, which is a link to ${linksTo}` : path;
  if (!exists) return { ...shown, title: "Write a file", description };
  if (text !== undefined) return { ...shown, title: "Overwrite a file", description };
  return { ...shown, title: "Overwrite a file whose content cannot be shown", description, truncated: true };
}

/** An edit names text, not a place, so the line numbers count from the start of that text. */
function diff(path: string, before: string, after: string): Omit<Description, "title"> {
  const lines = editDiff(before, after);
  const range = (without: string): string => {
    const { length } = lines.filter((line) => !line.startsWith(without));
    return `${Math.min(length, 1)},${length}`;
  };
  const name = path.includes("\n") ? JSON.stringify(path) : path;
  const header = [`--- ${name}`, `+++ ${name}`, `@@ -${range("+")} +${range("-")} @@`];
  return { detail: [...header, ...lines, ""].join("\n"), format: "diff", description: path };
}
