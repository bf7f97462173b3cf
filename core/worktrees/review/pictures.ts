// A worktree's pictures. An agent wrote them, so only what is a raster image by its own bytes is handed out.

import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { MAX_IMAGE_BYTES } from "../../../protocol/limits.ts";
import type { Git } from "../../git/run.ts";
import { imageFormatOf } from "../../platform/image_format.ts";
import { Refusal } from "../../platform/refusal.ts";

export interface Picture {
  bytes: Uint8Array<ArrayBuffer>;
  /** The media subtype. */
  format: string;
}

/** `read` is called only if `size` is within the limit. */
export async function readPicture(path: string, size: number, read: () => Promise<Uint8Array>): Promise<Picture> {
  if (size > MAX_IMAGE_BYTES) {
    throw new Refusal("too_large", `Cannot show "${path}": it is over the limit of ${MAX_IMAGE_BYTES / 2 ** 20} MiB`);
  }
  const bytes = new Uint8Array(await read());
  const format = imageFormatOf(bytes);
  if (!format) throw new Refusal("invalid", `Cannot show "${path}": it is not a PNG, JPEG, GIF or WebP image`);
  return { bytes, format };
}

/** `git` must run in the scratch store, since the blob passes through a file there: git's output is read as text. */
export async function pictureInBlob(git: Git, blob: string, path: string): Promise<Picture> {
  return await readPicture(path, Number(await git.line(["cat-file", "-s", blob])), async () => {
    const file = join(git.cwd, await git.line(["unpack-file", blob]));
    return await readFile(file).finally(() => rm(file, { force: true }));
  });
}
