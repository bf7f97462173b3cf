// The real Claude Code, at a pinned version, set up to run in a sandbox against the scripted model.

import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { API_KEY, type Sandbox } from "./sandbox.ts";

export const CLAUDE_VERSION = Deno.env.get("CLAUDE_VERSION") ?? "2.1.358";

const CACHE = join(Deno.env.get("XDG_CACHE_HOME") ?? join(homedir(), ".cache"), "arboretum-tests");
const PACKAGE = `@anthropic-ai/claude-code-${Deno.build.os}-${Deno.build.arch === "aarch64" ? "arm64" : "x64"}`;

/** The path of its native binary, which npm fetches the first time. */
async function claudeBinary(): Promise<string> {
  const binary = join(CACHE, `claude-${CLAUDE_VERSION}`);
  if (existsSync(binary)) return binary;

  await Deno.mkdir(CACHE, { recursive: true });
  const prefix = await Deno.makeTempDir({ dir: CACHE });
  try {
    const args = [
      "install",
      "--prefix",
      prefix,
      "--ignore-scripts",
      "--no-audit",
      "--no-fund",
      `${PACKAGE}@${CLAUDE_VERSION}`,
    ];
    const { success, stderr } = await new Deno.Command("npm", { args }).output();
    if (!success) throw new Error(`Cannot fetch Claude Code ${CLAUDE_VERSION}: ${new TextDecoder().decode(stderr)}`);
    // A rename is atomic, so tests that fetch at the same time never see half a binary.
    await Deno.rename(join(prefix, "node_modules", PACKAGE, "claude"), binary);
    return binary;
  } finally {
    await Deno.remove(prefix, { recursive: true });
  }
}

export interface ClaudeSetup {
  /** Directories that need no trust dialog. A repository's trust covers its worktrees. */
  trusted: string[];
  /** Added to the user's `settings.json`, such as `{ disableAllHooks: true }`. */
  settings?: Record<string, unknown>;
  /** Replaces keys of `~/.claude.json`. */
  config?: Record<string, unknown>;
}

/** Puts `claude` on the sandbox's PATH, past onboarding and asking before every tool. Call it before the daemon starts. */
export async function prepareClaude(sandbox: Sandbox, model: { url: string }, setup: ClaudeSetup): Promise<void> {
  const bin = join(sandbox.root, "claude-bin");
  await Deno.mkdir(bin);
  await Deno.symlink(await claudeBinary(), join(bin, "claude"));
  Object.assign(sandbox.env, {
    PATH: `${bin}:${sandbox.env.PATH}`,
    ANTHROPIC_BASE_URL: model.url,
    DISABLE_AUTOUPDATER: "1",
  });

  const config = {
    hasCompletedOnboarding: true,
    // Or the first turn ends in an offer to make auto mode the default.
    hasSeenAutoDefaultNudge: true,
    customApiKeyResponses: { approved: [API_KEY.slice(-20)] },
    projects: Object.fromEntries(setup.trusted.map((path) => [path, { hasTrustDialogAccepted: true }])),
    ...setup.config,
  };
  const settings = { permissions: { defaultMode: "default" }, ...setup.settings };
  await Deno.mkdir(sandbox.claudeDir, { recursive: true });
  await Deno.writeTextFile(join(sandbox.home, ".claude.json"), JSON.stringify(config));
  await Deno.writeTextFile(join(sandbox.claudeDir, "settings.json"), JSON.stringify(settings, null, 2) + "\n");
}
