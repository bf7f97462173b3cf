// Which tool call a dialog on screen is about. A wrong match would show one command and approve another.

import { basename, normalize } from "node:path";
import { squeeze } from "../../screen/squeeze.ts";
import type { ScreenDialog } from "../screen/parse.ts";
import { isSameCall, kindOf, questionsOf, type ToolCall } from "./tool_call.ts";

/** The call that `shown` is about, unless it could equally be about another. */
export function matchCall(shown: ScreenDialog, pending: ToolCall[]): ToolCall | undefined {
  const [first, ...others] = pending.filter((call) => shows(shown, call));
  return first && others.every((call) => isSameCall({ ...call, id: undefined }, first)) ? first : undefined;
}

export function shows(shown: ScreenDialog, call: ToolCall): boolean {
  if (shown.kind !== kindOf(call)) return false;
  if (shown.kind === "plan") return true;
  if (shown.kind === "question") {
    return !shown.question || questionsOf(call).some(({ question }) => isQuestion(shown, question));
  }

  const field = (name: string): string => squeeze(String(call.input[name] ?? ""));
  const changesFile = /^Do you want to (make this edit|create|overwrite)/.test(shown.question);
  if (call.name === "Edit" || call.name === "Write") {
    const lastLine = String(call.input.content || call.input.new_string || call.input.old_string || "")
      .trimEnd().split("\n").at(-1) ?? "";
    const code = squeeze(shown.detail.replace(/^ *\d* ?[+-]?/gm, ""));
    return changesFile && squeeze(shown.question).endsWith(`${basename(field("file_path"))}?`) &&
      (!shown.subject || isPath(squeeze(shown.subject), field("file_path"))) &&
      withoutSigns(code).includes(withoutSigns(squeeze(lastLine)));
  }
  if (changesFile) return false;
  if (call.name === "Bash") {
    // Some versions print the description right below the command, with no fence between them.
    const forms = [field("command"), field("command") + (field("description") || "Runshellcommand")];
    const visible = squeeze(shown.detail);
    return visible !== "" && forms.some((form) => shown.cut ? form.endsWith(visible) : form === visible);
  }

  if (shown.cut || shown.title.startsWith("Bash")) return false;
  if (call.name === "Read") return shown.title.startsWith("Read") && isPath(pathToRead(shown), field("file_path"));
  const text = squeeze(shown.text);
  const values = Object.values(call.input).filter((value) => typeof value === "string");
  return values.length > 0 && values.every((value) => text.includes(squeeze(value)));
}

/** A long question can lose its first lines off the top. */
export function isQuestion(shown: ScreenDialog, question: string): boolean {
  return shown.question !== "" && squeeze(question).endsWith(squeeze(shown.question));
}

/** Claude gives a path from the root, the home or the project, and may put an ellipsis for its start. */
function isPath(visible: string, path: string): boolean {
  const [shown = "", whole = ""] = [visible, path].map((form) => normalize(form).replace(/^(~\/|(\.\.\/)+)/, ""));
  if (shown.startsWith("…")) return whole.endsWith(shown.slice(1));
  return shown === whole || whole.endsWith(`/${shown}`) || shown.endsWith(`/${whole}`);
}

/** Such as `Read(/etc/hosts · lines 1-5)`, or the path alone. */
function pathToRead({ detail }: ScreenDialog): string {
  return squeeze(detail).replace(/^Read\((.*)\)$/, "$1").replace(/·[^/]*$/, "");
}

/** The gutter of a diff cannot be told from code that starts with a number or a sign. */
function withoutSigns(code: string): string {
  return code.replace(/[\d+-]/g, "");
}
