// Images for prompts. They are files in the data directory, since Claude takes an image by its path.

import { existsSync } from "node:fs";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Context } from "../context.ts";
import { newId } from "../platform/ids.ts";
import { imageFormatOf } from "../platform/image_format.ts";
import { messageOf, Refusal } from "../platform/refusal.ts";
import { dropOldUploads, type WaitingUploads } from "./uploads.ts";

export class Images {
  readonly #context: Context;
  readonly #directory: string;
  readonly #waiting: WaitingUploads;

  constructor(context: Context, waiting: WaitingUploads) {
    this.#waiting = waiting;
    this.#context = context;
    this.#directory = join(context.options.dataDir, "images");
  }

  /** Returns its id, which is its file's name. */
  async add(bytes: Uint8Array): Promise<string> {
    const format = imageFormatOf(bytes);
    if (!format) throw new Refusal("invalid", "Cannot attach the file: it is not a PNG, JPEG, GIF or WebP image");

    const id = `${newId()}.${format}`;
    const path = join(this.#directory, id);
    try {
      await mkdir(this.#directory, { recursive: true, mode: 0o700 });
      await writeFile(path, bytes, { mode: 0o600 });
    } catch (error) {
      await rm(path, { force: true });
      throw new Refusal("unavailable", `Cannot save the image: ${messageOf(error)}`);
    }
    await dropOldUploads(this.#directory, this.#waiting()).catch(this.#context.log.failure("images.drop"));
    return id;
  }

  path(id: string): string {
    const path = join(this.#directory, id);
    if (/^\w{16}\.\w{3,4}$/.test(id) && existsSync(path)) return path;
    throw new Refusal("not_found", `There is no image "${id.slice(0, 100)}". Attach it again`);
  }
}
