// How Claude Code is started: always the interactive program, as the user would run it, plus Arboretum's hooks.

import { Buffer } from "node:buffer";
import { mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { DaemonOptions } from "../../context.ts";
import { writeFileAtomic } from "../../platform/atomic_write.ts";
import { shellWords } from "../../self.ts";
import { findProgram, interpreterOf } from "../../terminal/launch.ts";
import { type LaunchPlan, type LaunchRequest, MAX_ARGUMENT_BYTES } from "../adapter.ts";
import { modelAndEffortFlags } from "./controls/flags.ts";
import { hookGroups } from "./hooks/events.ts";
import { gateHooks } from "./hooks/setup_gate.ts";
import { hookCommand } from "./hooks/script.ts";
import { statusFileOf } from "./status_files.ts";
import { statusLineSetting } from "./status_line.ts";
import { configDirOf } from "./transcripts/files.ts";
import { readSetting } from "./user_settings.ts";

type Additions = { args: string[]; env: Record<string, string> };

/** `transcriptPath` is that of the conversation to resume or copy. */
export async function planLaunch(
  options: DaemonOptions,
  request: LaunchRequest,
  transcriptPath: string | undefined,
): Promise<LaunchPlan> {
  const { cwd, resume, fork, permissionMode, prompt = "" } = request;
  const program = await findProgram(options.claudeBin, cwd, options.env);
  const isWrapper = program && await interpreterOf(program);
  const configDir = (transcriptPath && configDirOf(transcriptPath)) || options.claudeDir;
  const { args, env } =
    await (isWrapper ? asPlugin(options.dataDir, request) : asSettings(options, configDir, request));
  if (configDir !== options.claudeDir) env.CLAUDE_CONFIG_DIR = configDir;

  const conversationId = resume && !fork ? resume : crypto.randomUUID();
  if (resume) args.push("--resume", resume, ...fork ? ["--fork-session"] : []);
  if (conversationId !== resume) args.push("--session-id", conversationId);
  if (permissionMode) args.push("--permission-mode", permissionMode);
  const chosen = modelAndEffortFlags(request);
  args.push(...chosen.args);
  Object.assign(env, chosen.env);
  if (request.readOnly) args.push("--tools", "Read,Grep,Glob", "--strict-mcp-config");
  const sendsPrompt = prompt !== "" && Buffer.byteLength(prompt) <= MAX_ARGUMENT_BYTES;
  // Even after "--", a prompt of one word would run the subcommand of that name.
  if (sendsPrompt) args.push("--", /\s/.test(prompt) ? prompt : `${prompt} `);
  return { argv: [options.claudeBin, ...args], env, conversationId, sendsPrompt };
}

/** The agent view is turned off, because there one key moves the conversation to a process outside this terminal. */
async function asSettings(
  { dataDir, env }: DaemonOptions,
  configDir: string,
  request: LaunchRequest,
): Promise<Additions> {
  const { sessionId, cwd, gateFile, uploadsDir, autoContinue } = request;
  const hooks = hooksRunning(hookCommand(dataDir, sessionId), gateFile && shellWords([gateFile]));
  const ownStatusLine = await readSetting("statusLine", { cwd, configDir, env });
  const statusLine = statusLineSetting(statusFileOf(dataDir, sessionId), ownStatusLine);
  const atLimit = autoContinue === false ? { autoContinueAtUsageLimit: false } : {};
  // A mention is enough for a short text, but a PDF or a long log takes a call of Read. This adds to the user's rules.
  const permissions = uploadsDir && { allow: [`Read(/${uploadsDir.replace(/[\\*?[\]()]/g, "\\$&")}/**)`] };
  const settings = { hooks, statusLine, permissions, ...atLimit, disableAgentView: true };
  return { args: ["--settings", JSON.stringify(settings)], env: {} };
}

/**
 * The same, for a wrapper, which may pass a `--settings` of its own: of two, Claude Code reads only the last.
 * It is not used for every launch, since an organisation can forbid plugins, and a plugin has no status line.
 */
async function asPlugin(dataDir: string, { sessionId, gateFile }: LaunchRequest): Promise<Additions> {
  const plugin = join(dataDir, gateFile ? "claude-plugin-gated" : "claude-plugin");
  const files = {
    ".claude-plugin/plugin.json": { name: "arboretum" },
    "hooks/hooks.json": {
      hooks: hooksRunning(hookCommand(dataDir, '"$ARBORETUM_SESSION"'), gateFile && '"$ARBORETUM_GATE"'),
    },
  };
  for (const [name, content] of Object.entries(files)) {
    await mkdir(dirname(join(plugin, name)), { recursive: true });
    await writeFileAtomic(join(plugin, name), JSON.stringify(content));
  }
  const env = { ARBORETUM_SESSION: sessionId, CLAUDE_CODE_DISABLE_AGENT_VIEW: "1" };
  return { args: ["--plugin-dir", plugin], env: gateFile ? { ...env, ARBORETUM_GATE: gateFile } : env };
}

/** `gateFile` is a shell word. */
function hooksRunning(command: string, gateFile: string | undefined): Record<string, unknown> {
  const hooks = Object.fromEntries(hookGroups(command).map(([event, group]) => [event, [group]]));
  return gateFile ? { ...hooks, ...gateHooks(gateFile) } : hooks;
}
