// One of the user's own Claude Code settings, as Claude Code would choose it in a directory.

import { readFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { Git } from "../../git/run.ts";
import { fields } from "../../history/records.ts";
import { parseLeniently } from "../../platform/jsonc.ts";

export interface SettingsPlace {
  cwd: string;
  configDir: string;
  env: Record<string, string>;
}

/** From the first file that sets it. An organisation's managed settings beat whatever Arboretum passes, so are not read. */
export async function readSetting(name: string, { cwd, configDir, env }: SettingsPlace): Promise<unknown> {
  const checkout = await mainCheckoutOf(new Git(cwd, env));
  const paths = [
    ...checkout ? [join(checkout, ".claude/settings.local.json")] : [],
    join(cwd, ".claude/settings.local.json"),
    join(cwd, ".claude/settings.json"),
    join(configDir, "settings.json"),
  ];
  const texts = await Promise.all(paths.map((path) => readFile(path, "utf8").catch(() => "")));
  return texts.map((text) => fields(parseLeniently(text.trim()))[name]).find((value) => value !== undefined);
}

export async function mainCheckoutOf(git: Git): Promise<string | undefined> {
  const gitDir = await git.ask(["rev-parse", "--path-format=absolute", "--git-common-dir"]).catch(() => undefined);
  return gitDir && basename(gitDir) === ".git" ? dirname(gitDir) : undefined;
}
