// Exact copies of files that git converts as it stores them. A filter or a change of line endings may not be reversible.

import { join } from "node:path";
import { encode } from "./encoding.ts";
import { type Git, nulTerminated, records } from "./run.ts";
import { chooseFiles } from "./size_limits.ts";

const CONVERTING_ATTRIBUTES = new Set(["text", "eol", "crlf", "filter", "ident", "working-tree-encoding"]);

export type VerbatimCopy = [path: string, blob: string];

/** Those of `paths` that git may convert. */
export async function convertedPaths(git: Git, paths: string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  const [autocrlf = "false", attributes] = await Promise.all([
    git.ask(["config", "core.autocrlf"]),
    git.run(["check-attr", "--all", "-z", "--stdin"], { input: nulTerminated(paths) }).then(records),
  ]);
  if (autocrlf !== "false") return paths;
  // Each answer is a path, an attribute and its value.
  return [...new Set(attributes.filter((_, at) => at % 3 === 0 && CONVERTING_ATTRIBUTES.has(attributes[at + 1]!)))];
}

/** Stores those of `paths` that are regular files within the size limits. */
export async function copyVerbatim(git: Git, paths: string[]): Promise<VerbatimCopy[]> {
  const { hashed } = await chooseFiles(git.cwd, paths);
  const files = paths.filter((path) => hashed.get(path));
  if (files.length === 0) return [];
  const input = files.map((path) => `"${path.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"\n`).join("");
  const blobs = (await git.line(["hash-object", "-w", "--no-filters", "--stdin-paths"], { input })).split("\n");
  return files.map((path, index) => [path, blobs[index]!]);
}

/** The copies whose files exist, and hold something else. */
export async function differingCopies(git: Git, copies: VerbatimCopy[]): Promise<VerbatimCopy[]> {
  const present = new Map(await copyVerbatim(git, copies.map(([path]) => path)));
  return copies.filter(([path, blob]) => present.has(path) && present.get(path) !== blob);
}

export async function writeVerbatim(git: Git, copies: VerbatimCopy[]): Promise<void> {
  for (const [path, blob] of await differingCopies(git, copies)) {
    await Deno.writeFile(join(git.cwd, path), encode(await git.run(["cat-file", "blob", blob])));
  }
}
