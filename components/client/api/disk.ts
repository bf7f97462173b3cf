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

  free(place: "worktrees" | "trash", id: string, paths: string[]): Promise<Freed> {
    return this.#http.post(`/${place}/${id}/free`, { paths });
  }
}
