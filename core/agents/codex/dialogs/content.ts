// What a dialog's card says, from the screen and from the tool calls that the session file has no result for yet.

import type { Dialog, DialogOption } from "../../../../protocol/dialogs.ts";
import { KEY_OPTIONS } from "../../screen/keys.ts";
import { squeeze } from "../../screen/squeeze.ts";
import type { PendingCall } from "../rollouts/follower.ts";
import type { CodexMenu, Row } from "../screen/menu.ts";
import { patchAsDiff, pathsIn } from "./patch.ts";

export type Content = Omit<Dialog, "id" | "openedAt">;

/** Stands where Codex has left out the end of a long request. */
const CUT = /\n\[… \d+ lines\].*$/;
const SIGN_IN = /Sign in with ChatGPT/;
const TRUST = /Trust this folder\?/;
/** Codex's own second row leads to a list of sessions, and not out of the program. */
export const QUIT: DialogOption = { id: "quit", label: "No, quit", intent: "deny" };
/** Escape denies, so this is offered even where a small terminal has no room for its row. */
export const DENY: DialogOption = { id: "deny", label: "No", intent: "deny" };

export function contentOf(menu: CodexMenu, pending: PendingCall[]): Content {
  const { kind, text, rows } = menu;
  const options = rows.map((row) => optionOf(menu, row));
  if (kind === "unknown") {
    const signedOut = {
      title: "Codex is signed out",
      description: "Sign in here, or run `codex login` in a terminal.",
    };
    const heading = SIGN_IN.test(text) ? signedOut : { title: "Codex is waiting" };
    return { kind, ...heading, detail: text, format: "screen", options: KEY_OPTIONS };
  }
  if (kind === "permission") {
    return { kind, ...describeRequest(menu, pending), options: [...options.filter(({ id }) => id !== DENY.id), DENY] };
  }
  const [first = "", ...rest] = text.split("\n");
  const detail = rest.join("\n").trim();
  if (kind === "question") {
    const question = detail.replace(/\s+/g, " ");
    const labels = rows.filter(({ head }) => head !== "None of the above").map(({ head }) => ({ label: head }));
    return {
      kind,
      title: question,
      detail,
      options: [],
      questions: [{ question, multiSelect: false, options: labels }],
    };
  }
  if (!TRUST.test(text)) return { kind, title: first || "Codex is waiting", detail, options };
  const trust = options.filter(({ intent }) => intent === "allow_always");
  return { kind, title: "Trust this folder?", detail: unwrap(detail.replace(TRUST, "")), options: [...trust, QUIT] };
}

/** An id names a label and never a position, so an answer cannot reach an option that has taken another's place. */
export function optionOf({ kind }: CodexMenu, { head }: Row): DialogOption {
  const label = kind === "permission" ? head.replace(/ \((\w|esc)\)$/, "") : head;
  if (kind === "permission" && /^Yes, (proceed|just this once)$/.test(label)) {
    return { id: "allow", label, intent: "allow" };
  }
  if (kind === "permission" && label.startsWith("No, and tell Codex")) return DENY;
  const isLasting = (kind === "permission" && /^Yes\b/.test(label)) || label === "Trust and continue";
  return { id: squeeze(label).slice(0, 200), label, intent: isLasting ? "allow_always" : "other" };
}

function describeRequest(menu: CodexMenu, pending: PendingCall[]): Omit<Content, "kind" | "options"> {
  const { text, hasTitle } = menu;
  const commandAt = text.indexOf("\n$ ");
  if (hasTitle && text.startsWith("Would you like to run") && commandAt >= 0) {
    const description = /^Reason: ([^]*?)(\n\n|$(?![^]))/m.exec(text.slice(0, commandAt))?.[1];
    const command = describeCommand(text.slice(commandAt + 3), pending);
    return { title: "Run a command", format: "command", description: description && unwrap(description), ...command };
  }
  if (hasTitle && text.startsWith("Would you like to make")) return describeEdit(menu, pending);
  const truncated = !hasTitle || CUT.test(text);
  return { title: "Codex asks for permission", detail: text, format: "screen", truncated };
}

/** The screen wraps a command and cuts a long one short. A command that a script runs is only on the screen. */
function describeCommand(shown: string, pending: PendingCall[]): Pick<Content, "detail" | "truncated"> {
  const isCut = CUT.test(shown);
  const visible = shown.replace(CUT, "");
  const fits = (command: string): boolean =>
    isCut ? squeeze(command).startsWith(squeeze(visible)) : squeeze(command) === squeeze(visible);
  const [only, ...others] = new Set(pending.flatMap(({ command }) => command && fits(command) ? [command] : []));
  // A script that is running can ask for a command that only starts like a pending one.
  const isSure = others.length === 0 && !(isCut && pending.some(({ command, patch }) => !command && !patch));
  return only && isSure ? { detail: only } : { detail: visible, truncated: isCut };
}

function describeEdit({ text, above }: CodexMenu, pending: PendingCall[]): Omit<Content, "kind" | "options"> {
  const destinations = text.split(/^Destination:\s/m).slice(1).map((path) =>
    path.replace(CUT, "").replaceAll("\n", "")
  );
  const heading = {
    title: destinations.length > 1 ? "Edit files" : "Edit a file",
    description: destinations.join(", "),
  };
  const [call, ...others] = pending.filter(({ command }) => !command);
  const isNamed = (destination: string): boolean =>
    pathsIn(call?.patch ?? "").some((path) => squeeze(destination).endsWith(squeeze(path.replace(/^(\.+\/)+/, ""))));
  if (call?.patch && others.length === 0 && destinations.length > 0 && destinations.every(isNamed)) {
    return { ...heading, format: "diff", detail: patchAsDiff(call.patch) };
  }
  // Codex previews the edit above its question, under a line that counts what is added and removed.
  const start = above.findLastIndex((line) => /^• .*\(\+\d+ -\d+\)$/.test(line));
  const preview = above.slice(Math.max(0, start)).filter((line) => line && !line.endsWith("+ Show details"));
  const [, added, removed] = /\(\+(\d+) -(\d+)\)$/.exec(preview[0] ?? "") ?? [];
  const isWhole = preview.filter((line) => /^ +\d+ [+-]/.test(line)).length === Number(added) + Number(removed);
  return { ...heading, format: "screen", detail: preview.join("\n"), truncated: !isWhole };
}

function unwrap(text: string): string {
  return text.split(/\n{2,}/).map((paragraph) => paragraph.replace(/\s+/g, " ").trim()).join("\n\n");
}
