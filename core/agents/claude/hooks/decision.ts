// The choices that a held request offers, and the reply that each sends to Claude.

import * as v from "valibot";
import type { DialogOption } from "../../../../protocol/dialogs.ts";
import type { Choice } from "../../adapter.ts";
import { kindOf } from "../dialogs/tool_call.ts";
import type { HookReply } from "./events.ts";
import type { HeldRequest } from "./held.ts";

const ACCEPT_EDITS = { type: "setMode", mode: "acceptEdits", destination: "session" };
/** As in the terminal. Without it, an approved plan is carried out in the mode that came before planning. */
const ASK_EACH_TIME = { ...ACCEPT_EDITS, mode: "default" };

const Rule = v.object({ toolName: v.string(), ruleContent: v.optional(v.string()) });
const Grant = v.variant("type", [
  v.object({
    type: v.literal("addRules"),
    behavior: v.literal("allow"),
    rules: v.array(Rule),
    destination: v.string(),
  }),
  v.object({ type: v.literal("addDirectories"), directories: v.array(v.string()), destination: v.string() }),
  v.object({ type: v.literal("setMode"), mode: v.string(), destination: v.string() }),
]);

const SCOPES: Record<string, string> = {
  session: "for this session",
  localSettings: "in every worktree of this project",
  projectSettings: "in this project, for everyone",
  userSettings: "in every project",
};

/** A grant that cannot be put into words is not offered. */
function grantsOf({ call, suggestions }: HeldRequest): v.InferOutput<typeof Grant>[] {
  return (kindOf(call) === "plan" ? [ACCEPT_EDITS] : suggestions).filter((grant) => v.is(Grant, grant));
}

function describe(grant: v.InferOutput<typeof Grant>): string {
  const scope = SCOPES[grant.destination] ?? `in ${grant.destination}`;
  switch (grant.type) {
    case "addRules": {
      const rules = grant.rules.map(({ toolName, ruleContent }) =>
        ruleContent ? `${toolName}(${ruleContent})` : toolName
      );
      return `${rules.join(", ")} ${scope}`;
    }
    case "addDirectories":
      return `access to ${grant.directories.join(", ")} ${scope}`;
    case "setMode":
      return `${grant.mode === "acceptEdits" ? "all file edits" : `${grant.mode} mode`} ${scope}`;
  }
}

export function optionsOf(request: HeldRequest): DialogOption[] {
  const allow = (label: string): DialogOption => ({ id: "allow", label, intent: "allow" });
  const always = (label: string): DialogOption => ({ id: "always", label, intent: "allow_always" });
  const deny = (label: string): DialogOption => ({ id: "deny", label, intent: "deny" });
  switch (kindOf(request.call)) {
    case "question":
      return [deny("Decline to answer")];
    case "plan":
      return [allow("Approve"), always("Approve, and allow all file edits for this session"), deny("Keep planning")];
    case "permission": {
      const grants = grantsOf(request).map(describe).join(", and ");
      return [allow("Allow once"), ...grants ? [always(`Always allow ${grants}`)] : [], deny("Deny")];
    }
  }
}

export function replyTo(request: HeldRequest, choice: Choice): HookReply {
  return { hookSpecificOutput: { hookEventName: "PermissionRequest", decision: decide(request, choice) } };
}

function decide(request: HeldRequest, { option, text, answers }: Choice): Record<string, unknown> {
  const { input } = request.call;
  if (answers) {
    const joined = Object.fromEntries([...answers].map(([{ question }, labels]) => [question, labels.join(", ")]));
    return { behavior: "allow", updatedInput: { ...input, answers: joined } };
  }
  if (option?.intent !== "allow" && option?.intent !== "allow_always") {
    return text
      ? { behavior: "deny", message: text }
      : { behavior: "deny", message: "The user said no.", interrupt: true };
  }
  const grants = option.intent === "allow_always" ? grantsOf(request) : undefined;
  // Without its input handed back, a plan's dialog stays open.
  return kindOf(request.call) === "plan"
    ? { behavior: "allow", updatedInput: input, updatedPermissions: grants ?? [ASK_EACH_TIME] }
    : { behavior: "allow", updatedPermissions: grants };
}
