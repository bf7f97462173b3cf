// The command line: its subcommands, and how a refusal ends it.

import { Command } from "commander";
import { Refusal } from "../core/refusal.ts";
import config from "../deno.json" with { type: "json" };
import { ApiError } from "../protocol/rest.ts";
import { serveCommand } from "./serve.ts";
import { tokenCommand } from "./token.ts";

export async function runProgram(args: string[]): Promise<void> {
  const program = new Command("arboretum")
    .description("Run Claude Code on git worktrees, and supervise it from a desk or a phone.")
    .version(config.version)
    .addCommand(serveCommand(), { isDefault: true })
    .addCommand(tokenCommand());
  try {
    await program.parseAsync(args, { from: "user" });
  } catch (error) {
    if (!(error instanceof Refusal || error instanceof ApiError)) throw error;
    console.error(`arboretum: ${error.message}`);
    Deno.exit(1);
  }
}
