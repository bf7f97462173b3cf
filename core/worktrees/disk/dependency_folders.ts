// Finding and deleting the folders of a checkout that can be installed or built again.
//
// Being ignored by git proves nothing: `.env` and a local database are ignored too.

import { readdir, realpath } from "node:fs/promises";
import { basename, dirname, join, relative } from "node:path";
import type { DependencyFolder, Freed } from "../../../protocol/disk.ts";
import { type Git, records } from "../../git/run.ts";
import { bytesIn, deleteAll, findFirst } from "../../platform/folders.ts";
import { isReachable, isTaken } from "../../platform/paths.ts";
import { messageOf, Refusal } from "../../platform/refusal.ts";

interface Kind {
  /** One of these lies beside the folder, and says what to put in it. */
  manifests: string[];
  /** The tool writes this file into the folder. */
  signature?: string;
  /** All that the tool puts at the folder's top. */
  entries?: RegExp;
  /** The tool writes one of these when it has finished. */
  receipts?: string[];
}

const VIRTUAL_ENVIRONMENT: Kind = {
  manifests: ["pyproject.toml", "requirements.txt", "Pipfile", "setup.py"],
  signature: "pyvenv.cfg",
  entries: /^(bin|etc|include|lib|lib64|man|share|pyvenv\.cfg|CACHEDIR\.TAG|\.gitignore|\.lock|\.DS_Store)$/,
};

const KINDS = new Map<string, Kind>([
  ["node_modules", {
    manifests: ["package.json", "deno.json", "deno.jsonc"],
    receipts: [".package-lock.json", ".modules.yaml", ".yarn-integrity", ".yarn-state.yml"],
  }],
  [".venv", VIRTUAL_ENVIRONMENT],
  ["venv", VIRTUAL_ENVIRONMENT],
  ["target", { manifests: ["Cargo.toml"], signature: "CACHEDIR.TAG" }],
]);

/** Tools write these into `node_modules` after an install. */
const GENERATED = ".cache .vite* .tmp .prisma .astro .bin __pycache__ .DS_Store .pnpm-* lock.yaml".split(" ");

/** `git` runs at the top of the checkout. */
export async function findDependencies(git: Git): Promise<DependencyFolder[]> {
  const ignored = await git.run(["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]);
  const root = await realpath(git.cwd);
  const found: DependencyFolder[] = [];
  for (const path of new Set(records(ignored).flatMap(outermostKnown))) {
    const [folder, kind] = [join(root, path), KINDS.get(basename(path))!];
    if (!await isOfKind(folder, kind)) continue;
    const keptBecause = await signOfWork(git, path, folder, kind).catch(messageOf);
    found.push({ path, bytes: await bytesIn(folder), keptBecause });
  }
  return found;
}

/**
 * Deletes those of `paths` that still show no sign of work. One that is already gone is no error.
 * `beforeDeleting` runs once, if there is anything to delete.
 */
export async function deleteDependencies(
  git: Git,
  paths: string[],
  beforeDeleting?: () => Promise<void>,
): Promise<Freed> {
  const found = await findDependencies(git);
  for (const path of paths.filter((path) => !found.some((it) => it.path === path))) {
    if (KINDS.has(basename(path)) && !await isTaken(join(git.cwd, path))) continue;
    throw new Refusal("invalid", `Cannot delete "${path}": it is not a dependency folder that git ignores`);
  }
  const deleted = found.filter(({ path, keptBecause }) => keptBecause === null && paths.includes(path));
  if (deleted.length > 0) await beforeDeleting?.();
  for (const { path } of deleted) {
    const [folder, { signature }] = [join(git.cwd, path), KINDS.get(basename(path))!];
    // These go last, so that what a crash leaves is still ignored and still recognised.
    const names = signature ? await readdir(folder) : [];
    for (const name of names) if (name !== signature && name !== ".gitignore") await deleteAll(join(folder, name));
    await deleteAll(folder);
  }
  return { deleted, kept: found.filter((it) => !deleted.includes(it)) };
}

/** A folder that ignores itself from within, as a virtual environment does, is listed by its contents. */
function outermostKnown(ignored: string): string[] {
  const folders = ignored.split("/").slice(0, -1);
  const index = folders.findIndex((name) => KINDS.has(name));
  return index < 0 ? [] : [folders.slice(0, index + 1).join("/")];
}

async function isOfKind(folder: string, { manifests, signature }: Kind): Promise<boolean> {
  if (await realpath(folder).catch(() => undefined) !== folder) return false;
  if (signature && !await isReachable(join(folder, signature))) return false;
  return (await Promise.all(manifests.map((name) => isReachable(join(dirname(folder), name))))).includes(true);
}

async function signOfWork(git: Git, path: string, folder: string, { entries, receipts }: Kind): Promise<string | null> {
  const list = ["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", `:(literal)${path}`];
  const [unignored] = records(await git.run(list, { maxBytes: 65_536 }));
  if (unignored) return `Git does not ignore ${unignored}`;

  const names = await readdir(folder);
  const foreign = names.find((name) => name.startsWith(".env") || entries?.test(name) === false);
  if (foreign) return `No install makes ${path}/${foreign}`;

  const shown = (file: string): string => join(path, relative(folder, file));
  const repository = await findFirst(folder, ["-name", ".git"]);
  if (repository) return `${dirname(shown(repository))} is a git repository`;

  const receipt = receipts?.filter((name) => names.includes(name)).map((name) => join(folder, name));
  if (!receipt?.length) return null;
  const generated = GENERATED.flatMap((name) => ["-name", name, "-prune", "-o"]);
  const edited = await findFirst(folder, [...generated, "-type", "f", ...receipt.flatMap((it) => ["-newer", it])]);
  return edited ? `${shown(edited)} has changed since the install` : null;
}
