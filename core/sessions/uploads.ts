// Files for prompts, such as a log or a PDF. They are kept in the data directory, so that no worktree's changes show them.

import { existsSync } from "node:fs";
import { mkdir, readdir, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Context } from "../context.ts";
import { newId } from "../platform/ids.ts";
import { messageOf, Refusal } from "../platform/refusal.ts";

/** An agent copies what it reads into its transcript, so ours is needed only by a draft or a prompt that waits. */
const KEEP_MS = 30 * 24 * 3600_000;
/** At four bytes each, this fits in a file's name. The end is kept, since the extension tells an agent how to read it. */
const MAX_NAME_CHARS = 60;

/** The ids of the images and files of tasks that have yet to start, which may wait for any length of time. */
export type WaitingUploads = () => string[];

export class Uploads {
  readonly directory: string;
  readonly #context: Context;
  readonly #waiting: WaitingUploads;

  constructor(context: Context, waiting: WaitingUploads) {
    this.#context = context;
    this.directory = join(context.options.dataDir, "uploads");
    this.#waiting = waiting;
  }

  /** Returns its id, which is a random folder and the file's name in that. */
  async add(name: string, bytes: Uint8Array): Promise<string> {
    if (bytes.length === 0) throw new Refusal("invalid", "Cannot attach the file: it is empty");
    const id = `${newId()}/${plainName(name)}`;
    const path = join(this.directory, id);
    try {
      await mkdir(dirname(path), { recursive: true, mode: 0o700 });
      await writeFile(path, bytes, { mode: 0o600 });
    } catch (error) {
      await rm(dirname(path), { recursive: true, force: true });
      throw new Refusal("unavailable", `Cannot save the file: ${messageOf(error)}`);
    }
    await dropOldUploads(this.directory, this.#waiting()).catch(this.#context.log.failure("uploads.drop"));
    return id;
  }

  path(id: string): string {
    const name = id.match(/^\w{16}\/(.+)$/)?.[1];
    const path = join(this.directory, id);
    if (name && name === plainName(name) && existsSync(path)) return path;
    throw new Refusal("not_found", `There is no file "${id.slice(0, 100)}". Attach it again`);
  }
}

export async function dropOldUploads(directory: string, keptIds: string[]): Promise<void> {
  for (const name of await readdir(directory)) {
    const path = join(directory, name);
    if (keptIds.some((id) => id.split("/")[0] === name)) continue;
    if (Date.now() - (await stat(path)).mtimeMs > KEEP_MS) await rm(path, { recursive: true });
  }
}

/** The name becomes part of a prompt and of a path, and must mean nothing in either. */
function plainName(name: string): string {
  const plain = [...name.normalize().replace(/[^\p{L}\p{M}\p{N}._-]+/gu, "_")].slice(-MAX_NAME_CHARS).join("");
  return plain.replace(/^\.+|\.+$/g, "") || "file";
}
