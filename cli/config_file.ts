// Reads the config file.

import { dirname } from "node:path";
import { parseSettings } from "../core/platform/jsonc.ts";
import { messageOf, Refusal } from "../core/platform/refusal.ts";
import { parseHost, parseOrigin, parsePath, parsePort, parseProgram, type Settings } from "./settings.ts";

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
