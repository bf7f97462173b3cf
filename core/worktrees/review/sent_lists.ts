// Remembers the last long file lists that pages were sent, so that the next answer can hold only what differs.

import type { ChangedFile, ChangesUpdate } from "../../../protocol/changes.ts";
import { newId } from "../../platform/ids.ts";

/** A shorter list is cheap to send whole. */
const MIN_FILES = 100;
/** Enough for a few pages at once. One whose list was forgotten gets the next one whole. */
const MAX_LISTS = 6;

export class SentLists {
  readonly #lists = new Map<string, ChangedFile[]>();

  /** Undefined for a list that is not worth remembering. */
  remember(files: ChangedFile[]): string | undefined {
    if (files.length < MIN_FILES) return undefined;
    const revision = newId();
    this.#lists.set(revision, files);
    if (this.#lists.size > MAX_LISTS) this.#lists.delete(this.#lists.keys().next().value!);
    return revision;
  }

  /** `files`, with each run that the list `since` has too replaced by its place there. That list is then forgotten. */
  abridge(files: ChangedFile[], since: string): ChangesUpdate["files"] {
    const earlier = this.#lists.get(since) ?? [];
    this.#lists.delete(since);
    const places = new Map(earlier.map(({ path }, index) => [path, index]));
    const parts: ChangesUpdate["files"] = [];
    for (const file of files) {
      const [place = -1, last] = [places.get(file.path), parts.at(-1)];
      if (!isSame(file, earlier[place])) parts.push(file);
      else if (Array.isArray(last) && last[1] === place) last[1]++;
      else parts.push([place, place + 1]);
    }
    return parts;
  }
}

/** The other fields follow from these. */
function isSame(a: ChangedFile, b: ChangedFile | undefined): boolean {
  return a.version === b?.version && a.oldPath === b.oldPath && a.oldKind === b.oldKind && a.kind === b.kind &&
    a.uncommitted === b.uncommitted && a.viewed === b.viewed && a.generated === b.generated;
}
