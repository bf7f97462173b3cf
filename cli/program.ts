// The command line: its subcommands.

import { Command } from "commander";
import { VERSION } from "../core/version.ts";
import { attachCommand } from "./attach.ts";
import { addGlobalFlags, supplySettings } from "./config.ts";
import { demoCommand } from "./demo.ts";
import { doctorCommand } from "./doctor.ts";
import { exitOnRefusal } from "./exit_on_refusal.ts";
import { hooksCommand } from "./hooks.ts";
import { lsCommand } from "./ls.ts";
import { machineCommand } from "./machine.ts";
import { newCommand } from "./new.ts";
import { openCommand } from "./open.ts";
import { pairCommand } from "./pair.ts";
import { answerCommand } from "./scripting/answer.ts";
import { checkCommand } from "./scripting/check.ts";
import { diffCommand } from "./scripting/diff.ts";
import { landCommand } from "./scripting/land.ts";
import { rmCommand } from "./scripting/rm.ts";
import { waitCommand } from "./scripting/wait.ts";
import { sendCommand } from "./send.ts";
import { serveCommand } from "./serve.ts";
import { serviceCommand } from "./service.ts";
import { stopCommand } from "./stop.ts";
import { tokenCommand } from "./token.ts";

export async function runProgram(args: string[]): Promise<void> {
  await createProgram().parseAsync(args, { from: "user" }).catch(exitOnRefusal);
}

function createProgram(): Command {
  const program = addGlobalFlags(new Command("arboretum"))
    .description("Run Claude Code on git worktrees, and supervise it from a desk or a phone.")
    .version(VERSION)
    .addHelpText("after", "\nWith no command it serves. For --port, --origin and the rest, see: arboretum help serve");
  const commands = [
    serveCommand(),
    lsCommand(),
    newCommand(),
    attachCommand(),
    sendCommand(),
    waitCommand(),
    answerCommand(),
    stopCommand(),
    diffCommand(),
    checkCommand(),
    landCommand(),
    rmCommand(),
    openCommand(),
    pairCommand(),
    machineCommand(),
    tokenCommand(),
    hooksCommand(),
    serviceCommand(),
  ].map((command) => command.hook("preAction", supplySettings));
  // The doctor reads the settings itself, since a broken config file is one of the things that it reports.
  // The demo reads none.
  for (const command of [...commands, doctorCommand(), demoCommand()]) {
    for (const each of [command, ...command.commands]) each.configureHelp({ showGlobalOptions: true });
    program.addCommand(command, { isDefault: command.name() === "serve" });
  }
  return program;
}
