// A draft keeps its images and files in one list. Only a file's id has a slash, before its name.

import type { PromptFiles } from "../../../protocol/sessions.ts";

export function fileNameOf(id: string): string | undefined {
  return id.split("/")[1];
}

export function promptFiles(ids: string[]): PromptFiles {
  return { images: ids.filter((id) => !fileNameOf(id)), files: ids.filter(fileNameOf) };
}
