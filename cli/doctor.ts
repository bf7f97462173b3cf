// `arboretum doctor`

import { Command } from "commander";
import type { Finding } from "./checks/finding.ts";
import { type Colour, oneLine, paint, printJson } from "./output.ts";
import { parseProgram } from "./settings.ts";

const COLOURS: Record<Finding["status"], Colour> = { ok: "green", warn: "yellow", fail: "red" };

export function doctorCommand(): Command {
  return new Command("doctor")
    .description("check the installation, and say how to fix what is wrong")
    .option("--claude-bin <path>", "the Claude Code to check (default: the daemon's)", (text) => parseProgram(text))
    .option("--codex-bin <path>", "the Codex to check (default: the daemon's)", (text) => parseProgram(text))
    .option("--json", "print the findings as JSON")
    .action(async ({ json }: { json?: boolean }, command: Command) => {
      const findings = await (await import("./checks/examine.ts")).examine(command);
      if (json) printJson(findings);
      else findings.forEach(print);
      Deno.exit(findings.some(({ status }) => status === "fail") ? 1 : 0);
    });
}

function print({ name, status, detail, fix }: Finding): void {
  const margin = 22;
  console.log(paint(status.padEnd(6), COLOURS[status]) + name.padEnd(margin - 6) + oneLine(detail));
  if (fix) console.log(`${" ".repeat(margin)}Fix: ${oneLine(fix)}`);
}
