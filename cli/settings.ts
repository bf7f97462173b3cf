// The daemon's settings, and what makes a value valid. A flag and the config file are held to the same rules.

import { InvalidArgumentError } from "commander";
import { absolutePath } from "./directories.ts";

/** By the names that Commander gives their flags. */
export interface Settings {
  port: number;
  host: string;
  iKnowThisExposesATerminal: boolean;
  origin: string[];
  previewPort?: number;
  previewOrigin?: string;
  allowPushOrigin: string[];
  claudeBin: string;
  codexBin: string;
  /** Only the config file names these. */
  agents?: Record<string, string[]>;
  dataDir: string;
}

export const DEFAULTS: Omit<Settings, "dataDir"> = {
  port: 7317,
  host: "127.0.0.1",
  iKnowThisExposesATerminal: false,
  origin: [],
  allowPushOrigin: [],
  claudeBin: "claude",
  codexBin: "codex",
};

export function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65535) throw new InvalidArgumentError("A port is from 0 to 65535.");
  return Number(text);
}

export function parseHost(text: string): string {
  const host = text.replace(/^\[(.*)\]$/, "$1");
  if (!/^([\w.-]+|[\da-f.]*(:[\da-f.]*){2,})$/i.test(host)) {
    throw new InvalidArgumentError("A host is an address or a name with no port, such as 127.0.0.1.");
  }
  return host.toLowerCase();
}

export function parseOrigin(text: string): string {
  const url = URL.parse(text);
  if (!url || !/^https?:$/.test(url.protocol) || url.href !== `${url.origin}/`) {
    throw new InvalidArgumentError("An origin is a URL with no path, such as https://desk.example.ts.net.");
  }
  return url.origin;
}

/** A relative path is read from `from`, or else from the working directory. */
export function parsePath(text: string, from?: string): string {
  if (!/^[^\0]+$/.test(text)) throw new InvalidArgumentError("A path cannot be empty, or hold a NUL character.");
  return absolutePath(text, from);
}

/** A bare name is left for PATH to resolve. */
export function parseProgram(text: string, from?: string): string {
  const path = parsePath(text, from);
  return text.includes("/") ? path : text;
}
