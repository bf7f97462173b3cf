// How Claude Code is started: always the interactive program, as the user would run it, plus Arboretum's hooks.

import { Buffer } from "node:buffer";
import type { DaemonOptions } from "../../context.ts";
import { hookGroups } from "./hooks/events.ts";
import { hookCommand } from "./hooks/script.ts";

/** The system refuses an argument of 128 KiB. A longer first prompt is typed in instead. */
const MAX_ARGUMENT_BYTES = 100 * 1024;

export interface Launch {
  /** Arboretum's own id for the session. */
  id: string;
  /** The conversation that it will hold. */
  claudeSessionId: string;
  /** The conversation to start from. If that is not `claudeSessionId`, it is copied. */
  resume?: string;
  permissionMode?: string;
  prompt?: string;
}

export function fitsInArgument(prompt: string): boolean {
  return Buffer.byteLength(prompt) <= MAX_ARGUMENT_BYTES;
}

export function claudeArgv({ claudeBin, dataDir }: DaemonOptions, launch: Launch): string[] {
  const { id, claudeSessionId, resume, permissionMode, prompt } = launch;
  const hooks = Object.fromEntries(hookGroups(hookCommand(dataDir, id)).map(([event, group]) => [event, [group]]));
  // In the agent view, one key moves the conversation to a process that is not in this terminal.
  const argv = [claudeBin, "--settings", JSON.stringify({ hooks, disableAgentView: true })];
  if (resume) argv.push("--resume", resume);
  if (resume !== claudeSessionId) argv.push(...resume ? ["--fork-session"] : [], "--session-id", claudeSessionId);
  if (permissionMode) argv.push("--permission-mode", permissionMode);
  // Even after "--", a prompt of one word would run the subcommand of that name.
  if (prompt) argv.push("--", /\s/.test(prompt) ? prompt : `${prompt} `);
  return argv;
}
