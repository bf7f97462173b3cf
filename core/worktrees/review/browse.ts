// Reads any file or folder of a worktree, and nothing outside it.

import { Buffer } from "node:buffer";
import type { Stats } from "node:fs";
import { constants, open, readdir, realpath, stat } from "node:fs/promises";
import { isAbsolute, relative } from "node:path";
import { type Folder, type FolderEntry, pathInWorktree, type WorktreeFile } from "../../../protocol/files.ts";
import { MAX_IMAGE_BYTES } from "../../../protocol/limits.ts";
import { decode } from "../../git/encoding.ts";
import { records } from "../../git/run.ts";
import { imageFormatOf } from "../../platform/image_format.ts";
import { isTaken } from "../../platform/paths.ts";
import { messageOf, Refusal } from "../../platform/refusal.ts";
import type { Inspection } from "../worktrees.ts";
import { type Picture, readPicture } from "./pictures.ts";

/** A text travels whole, to a phone too. */
const MAX_TEXT_BYTES = 2 * 1024 * 1024;
const MAX_ENTRIES = 2000;
/** As git does it: a file with a NUL in this much of its start is binary. */
const SNIFFED_BYTES = 8000;

/** A file or a folder that is known to be inside the worktree. */
interface Located {
  /** From the worktree's root, with no link in it. */
  path: string;
  absolute: string;
  info: Stats;
}

/** An agent often names a file by the end of its path. That finds it too, if only one file's path ends so. */
export async function browse(inspection: Inspection, wanted: string): Promise<WorktreeFile> {
  const file = await locate(inspection, wanted).catch(async (error: unknown) => {
    const whole = error instanceof Refusal && error.kind === "not_found" && await completePath(inspection, wanted);
    return whole ? await locate(inspection, whole) : Promise.reject(error);
  });
  const { path, info: { size, mtimeMs } } = file;
  if (file.info.isDirectory()) return { path, ...await listFolder(file) };

  const facts = { path, bytes: size, stamp: `${size}-${mtimeMs}` };
  const content = await readStart(file, size > MAX_TEXT_BYTES ? SNIFFED_BYTES : size);
  if (imageFormatOf(content) && size <= MAX_IMAGE_BYTES) return { ...facts, kind: "picture" };
  if (size > MAX_TEXT_BYTES) return { ...facts, kind: "large" };
  if (content.subarray(0, SNIFFED_BYTES).includes(0)) return { ...facts, kind: "binary" };

  const text = decode(content);
  const git = inspection.tracker.state.scratch.git.at(inspection.worktree.path).configured("core.safecrlf", "false");
  const blob = await git.line(["hash-object", "-w", "--stdin", `--path=${path}`], { input: text });
  return { path, kind: "text", text, blob: blob.slice(0, 12) };
}

/** The text file at exactly this path, as an object in the scratch store. */
export async function blobOnDisk(inspection: Inspection, path: string): Promise<string | undefined> {
  if (!await isTaken(`${inspection.worktree.path}/${path}`)) return undefined;
  const file = await browse(inspection, path).catch(() => undefined);
  return file?.kind === "text" && file.path === path ? file.blob : undefined;
}

export async function pictureOnDisk(inspection: Inspection, path: string): Promise<Picture> {
  const file = await locate(inspection, path);
  return await readPicture(path, file.info.size, () => readStart(file, file.info.size));
}

async function locate({ worktree }: Inspection, wanted: string): Promise<Located> {
  const outside = (): Refusal =>
    new Refusal("forbidden", `Cannot open "${wanted}": it leads outside the worktree, or into git's own files`);
  const written = pathInWorktree(wanted);
  if (written === undefined || isAbsolute(wanted)) throw outside();

  const root = await realpath(worktree.path);
  const absolute = await realpath(`${root}/${written}`).catch(() => {
    throw new Refusal("not_found", `There is no file "${wanted}" in this worktree`);
  });
  const path = pathInWorktree(relative(root, absolute));
  if (path === undefined) throw outside();
  const info = await stat(absolute).catch(unreadable(path));
  if (!info.isFile() && !info.isDirectory()) throw new Refusal("invalid", `Cannot open "${path}": it is not a file`);
  return { path, absolute, info };
}

async function completePath({ git }: Inspection, end: string): Promise<string | undefined> {
  const glob = `:(glob)**/${end.replace(/[*?[\\]/g, "\\$&")}`;
  const paths = records(
    await git.ask(["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", glob]) ?? "",
  );
  return paths.length === 1 && paths[0]!.endsWith(`/${end}`) ? paths[0] : undefined;
}

/** If the file was swapped for a link or a pipe after it was located, this neither follows it nor waits. */
async function readStart({ path, absolute }: Located, bytes: number): Promise<Buffer> {
  const file = await open(absolute, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK)
    .catch(unreadable(path));
  try {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(bytes), 0, bytes, 0).catch(unreadable(path));
    return buffer.subarray(0, bytesRead);
  } finally {
    await file.close();
  }
}

async function listFolder({ path, absolute }: Located): Promise<Folder> {
  const entries = (await readdir(absolute, { withFileTypes: true }).catch(unreadable(path)))
    .filter(({ name }) => pathInWorktree(name) !== undefined)
    .map((it): FolderEntry => ({
      name: it.name,
      kind: it.isDirectory() ? "folder" : it.isSymbolicLink() ? "symlink" : "file",
    }))
    .sort((a, b) => Number(b.kind === "folder") - Number(a.kind === "folder") || a.name.localeCompare(b.name));
  return { kind: "folder", entries: entries.slice(0, MAX_ENTRIES), omitted: Math.max(entries.length - MAX_ENTRIES, 0) };
}

function unreadable(path: string): (error: unknown) => never {
  return (error) => {
    throw new Refusal("conflict", `Cannot read "${path}": ${messageOf(error)}`);
  };
}
