// The real Codex, at a pinned version, set up to run in a sandbox against the scripted Responses API.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { CACHE_DIR } from "../../cli/demo/fetch_claude.ts";
import { ask } from "../../cli/tools.ts";
import { CODEX } from "../../core/agents/codex/installation.ts";
import type { Sandbox } from "./sandbox.ts";

export const CODEX_VERSION: string = Deno.env.get("CODEX_VERSION") ?? CODEX.tested;

const PACKAGE = `@openai/codex-${Deno.build.os}-${Deno.build.arch === "aarch64" ? "arm64" : "x64"}`;
const DOWNLOAD_MS = 10 * 60_000;

/** Returns the path of its native binary, which is fetched only the first time, with the programs that it runs. */
async function fetchCodex(): Promise<string> {
  const folder = join(CACHE_DIR, `codex-${CODEX_VERSION}`);
  const binary = join(folder, "bin/codex");
  if (existsSync(binary)) return binary;

  await Deno.mkdir(CACHE_DIR, { recursive: true });
  const prefix = await Deno.makeTempDir({ dir: CACHE_DIR });
  try {
    const flags = ["--prefix", prefix, "--ignore-scripts", "--no-audit", "--no-fund"];
    await ask("npm", ["install", ...flags, `@openai/codex@${CODEX_VERSION}`], { patienceMs: DOWNLOAD_MS });
    const vendor = join(prefix, "node_modules", PACKAGE, "vendor");
    const [platform] = Deno.readDirSync(vendor);
    // Another test may have been quicker.
    await Deno.rename(join(vendor, platform!.name), folder).catch((error) =>
      existsSync(binary) || Promise.reject(error)
    );
    return binary;
  } finally {
    await Deno.remove(prefix, { recursive: true });
  }
}

/** Puts a signed-out `codex` on the sandbox's PATH, and returns its home. Call it before the daemon starts. */
export async function installCodex({ root, env }: Sandbox): Promise<string> {
  const [bin, home, temporary] = [join(root, "codex-bin"), join(root, "codex-home"), join(root, "tmp")];
  for (const folder of [bin, home, temporary]) await Deno.mkdir(folder);
  await Deno.symlink(await fetchCodex(), join(bin, "codex"));
  // Codex does not set up its sandbox in a home that is inside the temporary directory.
  Object.assign(env, { PATH: `${bin}:${env.PATH}`, CODEX_HOME: home, TMPDIR: temporary, SCRIPTED_KEY: "made-up" });
  return home;
}

/** Installs a `codex` that asks before every edit. A repository's trust covers its worktrees. */
export async function prepareCodex(sandbox: Sandbox, model: { url: string }, trusted: string[]): Promise<void> {
  const config = [
    'model_provider = "scripted"\nsandbox_mode = "read-only"\napproval_policy = "on-request"',
    "check_for_update_on_startup = false",
    `[model_providers.scripted]\nname = "Scripted"\nbase_url = "${model.url}/v1"\nenv_key = "SCRIPTED_KEY"`,
    ...trusted.map((path) => `[projects.${JSON.stringify(path)}]\ntrust_level = "trusted"`),
  ];
  await Deno.writeTextFile(join(await installCodex(sandbox), "config.toml"), `${config.join("\n")}\n`);
}
