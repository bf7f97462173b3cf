// How Codex is started: the interactive program, with the user's own configuration, sandbox and approval settings.

import { Buffer } from "node:buffer";
import type { Controls } from "../../../protocol/controls.ts";
import { Refusal } from "../../platform/refusal.ts";
import { type LaunchPlan, type LaunchRequest, MAX_ARGUMENT_BYTES } from "../adapter.ts";

const ALWAYS = [
  // With its shared server, the work would go on in a process that ending the session does not end.
  "--no-daemon",
  // The title is the one place where Codex names the conversation that this process holds.
  ...["--config", 'tui.terminal_title=["thread-id"]'],
];

export function checkControls({ model, effort, permissionMode }: Controls): void {
  const refuse = (what: string, value: string, reason: string): never => {
    throw new Refusal("invalid", `Cannot use ${what} "${value.slice(0, 100)}": ${reason}`);
  };
  if (model && !/^\w[\w.:@/-]{0,255}$/.test(model)) refuse("model", model, "it is not the name of one");
  if (effort && !/^[a-z]{1,20}$/.test(effort)) refuse("effort", effort, "it is not the name of one");
  if (permissionMode && permissionMode !== "default") {
    refuse("permission mode", permissionMode, "Codex takes its sandbox and approval settings from its config.toml");
  }
}

export function planLaunch(codexBin: string, request: LaunchRequest): LaunchPlan {
  const { resume, fork, model, effort, readOnly, prompt = "" } = request;
  const argv = [codexBin, ...resume ? [fork ? "fork" : "resume"] : [], ...ALWAYS];
  if (model) argv.push("--model", model);
  if (effort) argv.push("--config", `model_reasoning_effort="${effort}"`);
  if (readOnly) argv.push("--sandbox", "read-only");
  // A first prompt is text for the model. One that starts with "!" would run in a shell, unasked.
  const text = prompt.replace(/^!/, "\\!");
  const sendsPrompt = text !== "" && Buffer.byteLength(text) <= MAX_ARGUMENT_BYTES;
  argv.push("--", ...resume ? [resume] : [], ...sendsPrompt ? [text] : []);
  // Codex picks a new conversation's id itself. This one stands in until the driver has found that.
  return { argv, env: {}, conversationId: resume && !fork ? resume : crypto.randomUUID(), sendsPrompt };
}
