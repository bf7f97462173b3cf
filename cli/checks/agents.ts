// The doctor's checks of the agents that Arboretum works without.

import { homedir } from "node:os";
import { join } from "node:path";
import { CODEX, codexHomeIn } from "../../core/agents/codex/installation.ts";
import { AgentProgram } from "../../core/agents/program.ts";
import { TerminalAgent } from "../../core/agents/terminal_agent.ts";
import { DEFAULTS } from "../settings.ts";
import { ok, type Verdict, warn } from "./finding.ts";

export async function checkCodex(codexBin: string, path: string): Promise<Verdict> {
  const place = placeWith(path);
  const program = new AgentProgram("codex", codexBin, CODEX, place);
  const { installed, version, problem, warning } = await program.describe();
  if (!installed && codexBin === DEFAULTS.codexBin) {
    return ok("Not installed. Only tasks that are given to Codex need it");
  }
  if (problem) return warn(problem, "Until then, no task can be given to Codex");
  // Another provider has its own key, which `codex login` knows nothing of.
  const config = await Deno.readTextFile(join(codexHomeIn(place), "config.toml")).catch(() => "");
  const isSignedIn = /^\s*model_provider\s*=\s*["'](?!openai["'])/m.test(config) ||
    await program.ask(["login", "status"]).then(() => true, () => false);
  if (!isSignedIn) return warn(`${version}, signed out`, "Run `codex login`");
  return warning
    ? warn(warning, `Install the tested one: \`npm install -g @openai/codex@${CODEX.tested}\``)
    : ok(version!);
}

export async function checkTerminalAgent(id: string, words: string[], path: string): Promise<Verdict> {
  const { name, problem } = await new TerminalAgent(id, words, placeWith(path)).describe();
  return problem ? warn(problem, `Until then, no task can be given to ${name}`) : ok(words.join(" "));
}

function placeWith(path: string): { home: string; env: Record<string, string> } {
  return { home: homedir(), env: { ...Deno.env.toObject(), PATH: path } };
}
