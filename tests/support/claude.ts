// The real Claude Code, at a pinned version, set up to run in a sandbox against the scripted model.

import { join } from "node:path";
import { fetchClaude, PINNED_CLAUDE_VERSION } from "../../cli/demo/fetch_claude.ts";
import { type ClaudeSetup, configureClaude } from "../../cli/demo/home.ts";
import type { Sandbox } from "./sandbox.ts";

export type { ClaudeSetup };

export const CLAUDE_VERSION = Deno.env.get("CLAUDE_VERSION") ?? PINNED_CLAUDE_VERSION;

/** Puts `claude` on the sandbox's PATH. */
export async function installClaude(sandbox: Sandbox): Promise<void> {
  const bin = join(sandbox.root, "claude-bin");
  await Deno.mkdir(bin);
  await Deno.symlink(await fetchClaude(CLAUDE_VERSION), join(bin, "claude"));
  sandbox.env.PATH = `${bin}:${sandbox.env.PATH}`;
}

/** Installs `claude`, past onboarding and asking before every tool. Call it before the daemon starts. */
export async function prepareClaude(sandbox: Sandbox, model: { url: string }, setup: ClaudeSetup): Promise<void> {
  await installClaude(sandbox);
  await configureClaude(sandbox, model, setup);
}
