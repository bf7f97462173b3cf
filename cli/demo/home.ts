// A throwaway home, in which Claude Code has no account and cannot reach the network. The tests use it too.

import { join } from "node:path";

export const API_KEY = "sk-ant-made-up-key-for-tests-0123456789";
/** Loopback's discard port: whatever tries to leave the machine fails at once. */
const NOWHERE = "http://127.0.0.1:9";
/** Nothing here lives long enough to need the maintenance that git starts after each commit. */
const GIT_CONFIG = "[user]\n\tname = Test\n\temail = test@example.com\n[maintenance]\n\tauto = false\n";

export interface Home {
  home: string;
  /** A whole environment: pass it with `clearEnv: true`. */
  env: Record<string, string>;
}

export interface ClaudeSetup {
  /** Directories that need no trust dialog. A repository's trust covers its worktrees. */
  trusted: string[];
  /** Added to the user's `settings.json`, such as `{ disableAllHooks: true }`. */
  settings?: Record<string, unknown>;
  /** Replaces keys of `~/.claude.json`. */
  config?: Record<string, unknown>;
  /** Signs in with a made-up subscription, in place of the API key. */
  subscription?: boolean;
}

/** Deno's module cache is the one thing that is shared with the real home, since there is no network to fill another. */
let denoDir: string | undefined;

function findDenoDir(): string {
  const { stdout } = new Deno.Command(Deno.execPath(), { args: ["info", "--json", "--no-config"] }).outputSync();
  return JSON.parse(new TextDecoder().decode(stdout)).denoDir;
}

/** Makes the directory `home`, and returns the environment that goes with it. `path` becomes its PATH. */
export function createHome(home: string, path: string): Record<string, string> {
  Deno.mkdirSync(home);
  Deno.writeTextFileSync(join(home, ".gitconfig"), GIT_CONFIG);
  Deno.writeTextFileSync(join(home, ".bashrc"), "PS1='$ '\n");
  return {
    HOME: home,
    PATH: path,
    SHELL: "/bin/bash",
    LANG: Deno.build.os === "darwin" ? "en_US.UTF-8" : "C.UTF-8",
    ...Deno.build.standalone ? {} : { DENO_DIR: denoDir ??= findDenoDir() },
    DENO_NO_UPDATE_CHECK: "1",
    // Deno announces a download of npm metadata that its cache lacks, although it runs without it.
    DENO_LOG: "warn",
    ANTHROPIC_API_KEY: API_KEY,
    ANTHROPIC_BASE_URL: NOWHERE,
    HTTPS_PROXY: NOWHERE,
    NO_PROXY: "127.0.0.1,localhost",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_AUTOUPDATER: "1",
    GIT_CONFIG_NOSYSTEM: "1",
  };
}

/** Points Claude Code at the model, past its onboarding and asking before every tool. */
export async function configureClaude({ home, env }: Home, model: { url: string }, setup: ClaudeSetup): Promise<void> {
  env.ANTHROPIC_BASE_URL = model.url;
  if (setup.subscription) {
    delete env.ANTHROPIC_API_KEY;
    env.CLAUDE_CODE_OAUTH_TOKEN = "made-up-token-for-tests";
  }
  const config = {
    hasCompletedOnboarding: true,
    // Or the first turn ends in an offer to make auto mode the default.
    hasSeenAutoDefaultNudge: true,
    customApiKeyResponses: { approved: [API_KEY.slice(-20)] },
    projects: Object.fromEntries(setup.trusted.map((path) => [path, { hasTrustDialogAccepted: true }])),
    ...setup.config,
  };
  const settings = { permissions: { defaultMode: "default" }, ...setup.settings };
  await Deno.mkdir(join(home, ".claude"), { recursive: true });
  await Deno.writeTextFile(join(home, ".claude.json"), JSON.stringify(config));
  await Deno.writeTextFile(join(home, ".claude/settings.json"), JSON.stringify(settings, null, 2) + "\n");
}
