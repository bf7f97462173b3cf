// Where a setting comes from: its flag, else the config file, else its default.

import { existsSync } from "node:fs";
import type { Command } from "commander";
import { defaultConfigFile, defaultDataDir } from "./directories.ts";
import { DEFAULTS, parsePath, type Settings } from "./settings.ts";

export interface GlobalFlags {
  config?: string;
  dataDir?: string;
}

export function addGlobalFlags(program: Command): Command {
  const path = (text: string): string => parsePath(text);
  return program
    .option("--data-dir <path>", "where the store and the sockets are (default: ~/.local/share/arboretum)", path)
    .option("--config <path>", "the config file (default: ~/.config/arboretum/config.jsonc)", path);
}

/** The config file in effect. One that a flag names must exist; the default one need not. */
export function configFile(command: Command): string | undefined {
  return command.optsWithGlobals<GlobalFlags>().config ?? [defaultConfigFile()].find((path) => existsSync(path));
}

export function settingsOf(command: Command, file: Partial<Settings> = {}): Settings {
  return { ...DEFAULTS, dataDir: defaultDataDir(), ...file, ...command.optsWithGlobals<Partial<Settings>>() };
}

export async function loadSettings(command: Command): Promise<Settings> {
  const path = configFile(command);
  return settingsOf(command, path ? (await import("./config_file.ts")).readConfigFile(path) : {});
}

/** A `preAction` hook, after which an action finds every setting among its options. */
export async function supplySettings(_: Command, command: Command): Promise<void> {
  for (const [name, value] of Object.entries(await loadSettings(command))) command.setOptionValue(name, value);
}
