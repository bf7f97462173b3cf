// The real Claude Code, at the pinned version or that of CLAUDE_VERSION, set up to run in a sandbox against the scripted model.

import { join } from "node:path";
import { fetchClaude, PINNED_CLAUDE_VERSION } from "../../cli/demo/fetch_claude.ts";
import { type ClaudeSetup, configureClaude } from "../../cli/demo/home.ts";
import { TITLE } from "../../cli/demo/scripted_model.ts";
import { ask } from "../../cli/tools.ts";
import { isOlder } from "../../core/platform/compare_versions.ts";
import type { Sandbox } from "./sandbox.ts";

export type { ClaudeSetup };

export const CLAUDE_VERSION = await resolveVersion(Deno.env.get("CLAUDE_VERSION") || PINNED_CLAUDE_VERSION);

async function resolveVersion(wanted: string): Promise<string> {
  if (/^\d+\.\d+\.\d+$/.test(wanted)) return wanted;
  if (wanted !== "latest") {
    throw new Error(`CLAUDE_VERSION is "${wanted}". Give a version such as 2.1.175, or "latest"`);
  }
  return await ask("npm", ["view", "@anthropic-ai/claude-code", "version"], { patienceMs: 60_000 });
}

/** Whether the release under test is that one or a later one. */
export function isAtLeast(version: string): boolean {
  return !isOlder(CLAUDE_VERSION, version);
}

/** 2.1.316 and 2.1.333 ask the scripted model for no title, so there the first prompt stands in. */
export function titleAfter(firstPrompt: string): string {
  return isAtLeast("2.1.316") && !isAtLeast("2.1.358") ? firstPrompt : TITLE;
}

/** A test of a feature that releases before `since` lack. On those it is skipped, and its name says why. */
export function testSince(
  since: string,
  feature: string,
  name: string,
  test: (t: Deno.TestContext) => Promise<void>,
): void {
  const ignore = !isAtLeast(since);
  Deno.test(ignore ? `${name} (skipped: ${CLAUDE_VERSION} has no ${feature})` : name, { ignore }, test);
}

/** Puts `claude` on the sandbox's PATH. */
export async function installClaude(sandbox: Sandbox): Promise<void> {
  const bin = join(sandbox.root, "claude-bin");
  await Deno.mkdir(bin);
  await Deno.symlink(await fetchClaude(CLAUDE_VERSION), join(bin, "claude"));
  // At each start Claude Code asks dpkg who installed it, which reads the list of every package on the machine.
  await Deno.symlink("/usr/bin/false", join(bin, "dpkg-query"));
  sandbox.env.PATH = `${bin}:${sandbox.env.PATH}`;
}

/** Installs `claude`, past onboarding and asking before every tool. Call it before the daemon starts. */
export async function prepareClaude(sandbox: Sandbox, model: { url: string }, setup: ClaudeSetup): Promise<void> {
  await installClaude(sandbox);
  await configureClaude(sandbox, model, setup);
}
