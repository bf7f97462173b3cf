// The routes that help to write a prompt: its files, and saved prompts.

import type { SavedPrompt } from "../../../protocol/prompts.ts";
import type { Api, List } from "../../../protocol/rest.ts";

export class PromptsApi {
  readonly #http: Api;

  constructor(http: Api) {
    this.#http = http;
  }

  upload(file: File, signal: AbortSignal): Promise<{ id: string }> {
    return this.#http.post(`/uploads?${new URLSearchParams({ name: file.name })}`, file, { signal });
  }

  listSaved(): Promise<List<SavedPrompt>> {
    return this.#http.get("/saved-prompts");
  }

  save(text: string): Promise<SavedPrompt> {
    return this.#http.post("/saved-prompts", { text });
  }

  deleteSaved(id: string): Promise<unknown> {
    return this.#http.delete(`/saved-prompts/${id}`);
  }
}
