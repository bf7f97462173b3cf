// What a change to a package manifest adds: dependencies, and scripts that run at every install.

import { basename } from "node:path";
import type { Flag } from "../../../protocol/work_summary.ts";
import { fields } from "../../history/records.ts";
import { parseLeniently } from "../../platform/jsonc.ts";
import { someOf } from "../names.ts";
import { looksSecret } from "./secrets.ts";

const JSON_SECTIONS = /^((dev|peer|optional)Dependencies|dependencies|imports|require(-dev)?)$/;
const INSTALL_SCRIPTS = ["preinstall", "install", "postinstall", "prepare"];

/** By a manifest's file name, how to find the names of its dependencies. */
const READERS: [RegExp, (text: string) => string[]][] = [
  [/^(package\.json|deno\.jsonc?|composer\.json)$/, jsonDependencies],
  [/^(Cargo\.toml|pyproject\.toml|Pipfile)$/, tomlDependencies],
  [/^requirements.*\.(txt|in)$/, (text) => captures(text, /^([a-z][\w.-]*)/gim)],
  [/^go\.mod$/, (text) => captures(text, /^(?:require |\t)(\S+) v\S+[ \t]*$/gm)],
  [/^Gemfile$/, (text) => captures(text, /^[ \t]*gem ["']([\w.-]+)/gm)],
  [/^pom\.xml$/, (text) => captures(text, /<artifactId>([\w.-]+)</g)],
  [/^build\.gradle(\.kts)?$/, (text) => captures(text, /["']([\w.-]+:[\w.-]+)[:"']/g)],
  [/\.csproj$/, (text) => captures(text, /<PackageReference Include="([\w.-]+)"/g)],
];

export function isManifest(path: string): boolean {
  return readerOf(path) !== undefined;
}

export function manifestFlags(path: string, before: string, after: string): Flag[] {
  const read = (text: string): Set<string> => new Set(readerOf(path)?.(text.trim()));
  const added = [...read(after).difference(read(before))].filter((name) => !looksSecret(name));
  const flags: Flag[] = added.length > 0 ? [{ kind: "dependency", path, detail: someOf(added) }] : [];
  if (basename(path) !== "package.json") return flags;

  const [old, scripts] = [before, after].map((text) => fields(fields(parseLeniently(text)).scripts));
  const changed = INSTALL_SCRIPTS.filter((name) => scripts?.[name] && scripts[name] !== old?.[name]);
  return changed.length > 0 ? [...flags, { kind: "hook", path, detail: changed.join(", ") }] : flags;
}

function readerOf(path: string): ((text: string) => string[]) | undefined {
  return READERS.find(([name]) => name.test(basename(path)))?.[1];
}

function jsonDependencies(text: string): string[] {
  const sections = Object.entries(fields(parseLeniently(text))).filter(([name]) => JSON_SECTIONS.test(name));
  return sections.flatMap(([, section]) => Object.keys(fields(section)));
}

/** Cargo, Poetry and Pipenv have a key for each dependency. Python's own standard has lists of requirements. */
function tomlDependencies(text: string): string[] {
  return text.split(/^(?=\[)/m).flatMap((table) => {
    const [, header = ""] = /^\[([^\]\n]*)\]/.exec(table) ?? [];
    const requirements = (list: string): string[] => captures(list, /[[,\n][ \t]*["']([a-z][\w.-]*)/gi);
    if (/^(project\.optional-dependencies|dependency-groups)$/.test(header)) return requirements(table);
    if (header === "project") return captures(table, /^dependencies *= *(\[[^]*?\])\s*$/gm).flatMap(requirements);
    if (/(dependencies|^(dev-)?packages)$/.test(header)) return captures(table, /^([\w-]+)(?:\.\w+)? *=/gm);
    return captures(header, /dependencies\.([\w-]+)$/g);
  });
}

function captures(text: string, pattern: RegExp): string[] {
  return Array.from(text.matchAll(pattern), ([, captured = ""]) => captured);
}
