// The routes that measure and free disk space.

import type { DiskUse, Freed } from "../../../protocol/disk.ts";
import type { Api } from "../../../protocol/rest.ts";

export class DiskApi {
  readonly #http: Api;

  constructor(http: Api) {
    this.#http = http;
  }

  measure(): Promise<DiskUse> {
    return this.#http.post("/disk/measure");
  }

  deleteDependencies(place: "worktrees" | "trash", id: string): Promise<Freed> {
    return this.#http.delete(`/${place}/${id}/dependencies`);
  }
}
