// Runs all of the doctor's checks. A running daemon's own settings count, since it may not share this shell's.

import type { Command } from "commander";
import { messageOf } from "../../core/platform/refusal.ts";
import { agentName } from "../../protocol/agents.ts";
import { configFile, loadSettings, settingsOf } from "../config.ts";
import { checkExposure } from "../serve.ts";
import type { Settings } from "../settings.ts";
import { checkCodex, checkTerminalAgent } from "./agents.ts";
import { checkDataDir } from "./data_dir.ts";
import { fail, type Finding, ok, type Verdict } from "./finding.ts";
import { checkHooks } from "./hooks.ts";
import { checkDaemon, checkOrigin } from "./network.ts";
import { checkPreviews } from "./previews.ts";
import { checkClaude, checkDeno, checkGh, checkGit } from "./programs.ts";
import { checkTerminal } from "./terminal.ts";

export async function examine(command: Command): Promise<Finding[]> {
  const { settings, verdict: ofConfig } = await checkConfig(command);
  const { daemon, verdict: ofDaemon } = await checkDaemon(settings.dataDir);
  const path = daemon?.path ?? Deno.env.get("PATH") ?? "";
  const claudeBin = command.opts<Partial<Settings>>().claudeBin ?? daemon?.claudeBin ?? settings.claudeBin;
  const codexBin = command.opts<Partial<Settings>>().codexBin ?? daemon?.codexBin ?? settings.codexBin;
  const origins = [...new Set([...daemon?.origins ?? [], ...settings.origin])];
  const ofOrigins = origins.length > 0
    ? origins.map((origin) => checkOrigin(origin, daemon))
    : [ok("None, so only this machine can connect. A phone needs --origin")];

  const finding = async (name: string, verdict: Verdict | Promise<Verdict>): Promise<Finding> => ({
    name,
    ...await verdict,
  });
  return await Promise.all([
    finding("Deno", checkDeno()),
    finding("git", checkGit(path)),
    finding("Claude Code", checkClaude(claudeBin, path)),
    finding("Codex", checkCodex(codexBin, path)),
    ...Object.entries(settings.agents ?? {}).map(([id, words]) =>
      finding(agentName(id), checkTerminalAgent(id, words, path))
    ),
    finding("gh", checkGh(path)),
    finding("Terminal", checkTerminal()),
    finding("Config file", ofConfig),
    finding("Data directory", checkDataDir(settings.dataDir)),
    finding("Daemon", ofDaemon),
    finding("Hooks", checkHooks(settings.dataDir, path, daemon !== undefined)),
    finding("Previews", checkPreviews(settings, daemon)),
    ...ofOrigins.map((verdict) => finding("Origin", verdict)),
  ]);
}

async function checkConfig(command: Command): Promise<{ settings: Settings; verdict: Verdict }> {
  try {
    const settings = await loadSettings(command);
    checkExposure(settings);
    return { settings, verdict: ok(configFile(command) ?? "None") };
  } catch (error) {
    return { settings: settingsOf(command), verdict: fail(messageOf(error), "Correct that setting, or remove it") };
  }
}
