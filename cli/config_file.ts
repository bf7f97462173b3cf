// Reads the config file.

import { dirname } from "node:path";
import { parseSettings } from "../core/platform/jsonc.ts";
import { messageOf, Refusal } from "../core/platform/refusal.ts";
import { parseHost, parseOrigin, parsePath, parsePort, parseProgram, type Settings } from "./settings.ts";

const BUILT_IN_COMMANDS = ["claude", "codex", "shell", "bash"];

/** Each key of the file, and the setting that its value makes. A path is read from the file's own folder. */
const KEYS: Record<string, (value: unknown, folder: string) => Partial<Settings>> = {
  port: (value) => ({ port: port(value) }),
  host: (value) => ({ host: parseHost(text(value)) }),
  iKnowThisExposesATerminal: (value) => ({ iKnowThisExposesATerminal: flag(value) }),
  origins: (value) => ({ origin: origins(value) }),
  previewPort: (value) => ({ previewPort: port(value) }),
  previewOrigin: (value) => ({ previewOrigin: parseOrigin(text(value)) }),
  allowPushOrigins: (value) => ({ allowPushOrigin: origins(value) }),
  claudeBin: (value, folder) => ({ claudeBin: parseProgram(text(value), folder) }),
  codexBin: (value, folder) => ({ codexBin: parseProgram(text(value), folder) }),
  agents: (value, folder) => ({ agents: agents(value, folder) }),
  dataDir: (value, folder) => ({ dataDir: parsePath(text(value), folder) }),
};

export function readConfigFile(path: string): Partial<Settings> {
  try {
    const settings = parseSettings(new TextDecoder().decode(Deno.readFileSync(path)), Object.keys(KEYS));
    const parts = settings.filter(({ value }) => value !== null).map(({ name, value, line }) => {
      try {
        return KEYS[name]!(value, dirname(path));
      } catch (error) {
        throw new Error(`line ${line}: "${name}" cannot be ${JSON.stringify(value)}. ${messageOf(error)}`);
      }
    });
    return Object.assign({}, ...parts);
  } catch (error) {
    const reason = error instanceof Deno.errors.NotFound ? "there is no such file" : messageOf(error);
    throw new Refusal("invalid", `Cannot use the config file "${path}": ${reason}`);
  }
}

function text(value: unknown): string {
  if (typeof value !== "string") throw new Error("It takes text in double quotes.");
  if (value.includes("\ufffd")) throw new Error("The file must be saved as UTF-8.");
  return value.trim();
}

function port(value: unknown): number {
  return parsePort(typeof value === "string" ? value.trim() : JSON.stringify(value));
}

function flag(value: unknown): boolean {
  if (typeof value !== "boolean") throw new Error("It is true or false, with no quotes.");
  return value;
}

function origins(value: unknown): string[] {
  return [value].flat().map(text).map(parseOrigin);
}

function agents(value: unknown, folder: string): Record<string, string[]> {
  if (typeof value !== "object" || Array.isArray(value)) {
    throw new Error('It takes names and commands, such as { "gemini": ["gemini", "-i", "{prompt}"] }.');
  }
  return Object.fromEntries(
    Object.entries(value!).map(([name, command]) => [agentId(name), commandWords(command, folder)]),
  );
}

function agentId(name: string): string {
  const id = name.trim().toLowerCase();
  if (!/^[a-z][\w-]{0,31}$/.test(id)) throw new Error("An agent's name is up to 32 letters, digits and hyphens.");
  if (BUILT_IN_COMMANDS.includes(id)) throw new Error(`The name "${id}" is taken. Choose another.`);
  return id;
}

/** No shell reads a command, so quotes in one would reach the agent as they are. */
function commandWords(command: unknown, folder: string): string[] {
  if (typeof command === "string" && /["']/.test(command)) {
    throw new Error(
      'Write a command that needs quotes as a list of words, such as ["aider", "--message", "{prompt}"].',
    );
  }
  const [program = "", ...args] = Array.isArray(command) ? command.map(text) : text(command).split(/\s+/);
  if (!program || program.includes("{prompt}")) throw new Error("A command starts with its program.");
  return [parseProgram(program, folder), ...args];
}
