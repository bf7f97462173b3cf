// The changed files by name, filtered and a page at a time.

import { Check } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { ChangedFile } from "../../../protocol/changes.ts";
import { folderName } from "../../../protocol/standing.ts";
import { makeVisible } from "../../../protocol/visible.ts";
import { Button } from "../../ui/button.tsx";
import { TextInput, VERBATIM } from "../../ui/field.tsx";

const PAGE_FILES = 100;

const STATUS_COLOURS: Record<ChangedFile["status"], string> = {
  added: "text-accent",
  modified: "text-muted",
  deleted: "text-danger",
  renamed: "text-code-name",
};

export interface FilePage {
  files: ChangedFile[];
  all: ChangedFile[];
  /** How many pass the filter, on all pages. */
  matches: number;
  index: number;
  filter: string;
  turnTo(index: number): void;
  setFilter(filter: string): void;
}

export function useFilePage(all: ChangedFile[]): FilePage {
  const [wanted, turnTo] = useState(0);
  const [filter, setFilter] = useState("");
  const matching = all.filter(({ path }) => path.toLowerCase().includes(filter.trim().toLowerCase()));
  const index = wanted * PAGE_FILES < matching.length ? wanted : 0;
  const files = matching.slice(index * PAGE_FILES, (index + 1) * PAGE_FILES);
  return { files, all, matches: matching.length, index, filter, turnTo, setFilter };
}

export function FileList({ page, onPick }: { page: FilePage; onPick(path: string): void }): VNode {
  return (
    <div class="flex flex-col gap-2">
      <TextInput
        {...VERBATIM}
        type="search"
        aria-label="Filter files"
        placeholder="Filter files"
        value={page.filter}
        onInput={({ currentTarget }) => page.setFilter(currentTarget.value)}
      />
      <p class="px-2 text-xs text-muted">
        {page.all.filter(({ viewed }) => viewed).length} of {page.all.length} viewed
      </p>
      <ul>
        {page.files.map(({ path, status, viewed }) => (
          <li key={path}>
            <button
              type="button"
              title={makeVisible(path)}
              onClick={() => onPick(path)}
              class="flex min-h-7 w-full items-center gap-2 rounded px-2 text-left text-sm -outline-offset-2 hover:bg-sunken touch:min-h-11"
            >
              <StatusLetter status={status} />
              <span
                class={`min-w-0 flex-1 truncate touch:py-1 touch:whitespace-normal touch:wrap-anywhere ${
                  viewed ? "text-muted" : ""
                }`}
              >
                {makeVisible(folderName(path))}{" "}
                <span class="text-xs text-muted">{makeVisible(path.replace(/\/?[^/]*$/, ""))}</span>
              </span>
              {viewed && <Check size={14} class="text-accent" role="img" aria-label="viewed" />}
            </button>
          </li>
        ))}
      </ul>
      <Pager page={page} />
    </div>
  );
}

export function Pager({ page: { index, matches, files, all, turnTo, setFilter } }: { page: FilePage }): VNode | null {
  if (files.length === all.length) return null;
  const first = index * PAGE_FILES;
  const range = matches === 0 ? "No file matches" : `${first + 1}–${first + files.length} of ${matches}`;
  return (
    <div class="flex flex-wrap items-center justify-center gap-2 text-xs text-muted">
      <span class="w-full text-center">{range}</span>
      {index > 0 && <Button onClick={() => turnTo(index - 1)}>Previous</Button>}
      {first + files.length < matches && <Button onClick={() => turnTo(index + 1)}>Next</Button>}
      {matches < all.length && <Button onClick={() => setFilter("")}>Clear filter</Button>}
    </div>
  );
}

export function StatusLetter({ status }: Pick<ChangedFile, "status">): VNode {
  return (
    <span role="img" aria-label={status} title={status} class={`font-mono text-xs font-bold ${STATUS_COLOURS[status]}`}>
      {status.charAt(0).toUpperCase()}
    </span>
  );
}
