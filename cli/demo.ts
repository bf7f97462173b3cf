// `arboretum demo`

import { Command } from "commander";
import { parseProgram } from "./settings.ts";

export function demoCommand(): Command {
  return new Command("demo")
    .description("try Arboretum on sample repositories, with a scripted model and no API key")
    .option(
      "--claude-bin <path>",
      "the Claude Code to run (default: claude, or one from npm)",
      (text) => parseProgram(text),
    )
    .addHelpText(
      "after",
      "\nIt also takes the flags of serve, such as --port. It never opens your data or your config file.",
    )
    .allowUnknownOption()
    .allowExcessArguments()
    .action(async ({ claudeBin }: { claudeBin?: string }, { args }: Command) => {
      await (await import("./demo/run.ts")).runDemo(claudeBin, args);
      Deno.exit(0);
    });
}
