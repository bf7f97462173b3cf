// The routes of the images that go with a prompt.

import type { Api } from "../../../protocol/rest.ts";

export class ImagesApi {
  readonly #http: Api;

  constructor(http: Api) {
    this.#http = http;
  }

  upload(image: Blob, signal: AbortSignal): Promise<{ id: string }> {
    return this.#http.post("/images", image, { signal });
  }

  url(id: string): string {
    return this.#http.urlOf(`/images/${id}`);
  }
}
