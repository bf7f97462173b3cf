// Claude Code from npm, for the tests, and for the demo on a machine that has none.

import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { TESTED_CLAUDE } from "../../core/platform/compare_versions.ts";
import { messageOf, Refusal } from "../../core/platform/refusal.ts";
import { ask } from "../tools.ts";

export const PINNED_CLAUDE_VERSION: string = TESTED_CLAUDE.newest;
export const CACHE_DIR: string = join(Deno.env.get("XDG_CACHE_HOME") ?? join(homedir(), ".cache"), "arboretum");

const PACKAGE = `@anthropic-ai/claude-code-${Deno.build.os}-${Deno.build.arch === "aarch64" ? "arm64" : "x64"}`;
const DOWNLOAD_MS = 10 * 60_000;

/** Returns the path of its native binary, which is fetched only the first time. */
export async function fetchClaude(version: string): Promise<string> {
  const binary = join(CACHE_DIR, `claude-${version}`);
  if (existsSync(binary)) return binary;

  await Deno.mkdir(CACHE_DIR, { recursive: true });
  const prefix = await Deno.makeTempDir({ dir: CACHE_DIR });
  try {
    const flags = ["--prefix", prefix, "--ignore-scripts", "--no-audit", "--no-fund"];
    await ask("npm", ["install", ...flags, `${PACKAGE}@${version}`], { patienceMs: DOWNLOAD_MS });
    // A rename is atomic, so programs that fetch at the same time never see half a binary.
    await Deno.rename(join(prefix, "node_modules", PACKAGE, "claude"), binary);
    return binary;
  } catch (error) {
    throw new Refusal("unavailable", `Cannot fetch Claude Code ${version}: ${messageOf(error)}`);
  } finally {
    await Deno.remove(prefix, { recursive: true });
  }
}
