// `arboretum hooks install` and `arboretum hooks uninstall`

import { Command } from "commander";
import { hookCommand, writeHookScript } from "../core/agents/claude/hooks/script.ts";
import { claudeDir } from "./directories.ts";

interface Flags {
  dataDir: string;
  dryRun?: boolean;
}

export function hooksCommand(): Command {
  const hooks = new Command("hooks").description("let Arboretum answer a claude that you start by hand");
  const add = (name: "install" | "uninstall", description: string): Command =>
    hooks.command(name).description(description)
      .option("--dry-run", "show the change, and do not make it")
      .action((_, command: Command) => change(name === "install", command.optsWithGlobals<Flags>()));
  add("install", "add Arboretum's hooks to Claude Code's settings.json");
  add("uninstall", "take them out again, and nothing else");
  return hooks;
}

async function change(install: boolean, { dataDir, dryRun }: Flags): Promise<void> {
  // Imported here, so that starting the daemon does not load them.
  const settings = await import("../core/agents/claude/hooks/settings.ts");
  const { createPatch, FILE_HEADERS_ONLY } = await import("diff");

  const edit = install ? settings.withHooks : settings.withoutHooks;
  const planned = await settings.planChange(claudeDir(), (text) => edit(text, hookCommand(dataDir)));
  const { path, before, after } = planned;
  if (before !== after) {
    console.log(createPatch(path, before, after, undefined, undefined, { headerOptions: FILE_HEADERS_ONLY }));
  }
  if (dryRun) return console.log(`Nothing was written to ${path}.`);

  if (install) {
    await Deno.mkdir(dataDir, { recursive: true, mode: 0o700 });
    await writeHookScript(dataDir);
  }
  if (before === after) console.log(`The hooks are ${install ? "already" : "not"} in ${path}.`);
  else {
    await settings.applyChange(planned);
    console.log(`${install ? "Added the hooks to" : "Removed the hooks from"} ${path}.`);
  }
  if (install && settings.disablesHooks(after)) {
    console.log('They will not run while that file sets "disableAllHooks".');
  }
}
