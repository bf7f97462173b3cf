// What is uncommitted in a work tree.

import { type Git, records } from "./run.ts";

/** One uncommitted path, and what committing everything would put there. */
export interface StatusEntry {
  path: string;
  /** The index's mode and object id, as `100644 3b18e5…`. Null if the path would be deleted, or is untracked. */
  staged: string | null;
  /** The file on disk differs from `staged`, and takes its place. */
  onDisk: boolean;
}

export interface Status {
  /** Staged, unstaged, unmerged and untracked paths. */
  changed: string[];
  /** The same, and the paths that staged renames came from. */
  entries: StatusEntry[];
  /** Submodules with uncommitted work inside them. */
  dirtySubmodules: string[];
  unmerged: string[];
  untracked: string[];
  /** Untracked directories that are repositories or worktrees of their own. */
  nested: string[];
  /** An ignored directory stands for everything in it. */
  ignored: string[];
}

/** How many fields come before the path, by the record's first character. */
const FIELDS: Record<string, number> = { "1": 8, "2": 9, "u": 10, "?": 1, "!": 1 };
const UNTRACKED_FIELDS = ["?"];
export const NO_MODE = "000000";
export const SUBMODULE_MODE = "160000";

export async function readStatus(git: Git): Promise<Status> {
  const options = ["--porcelain=v2", "-z", "--untracked-files=all", "--ignored=matching", "--ignore-submodules=none"];
  return parseStatus(await git.run(["status", ...options]));
}

export function parseStatus(output: string): Status {
  const lists = { dirtySubmodules: [], unmerged: [], untracked: [], nested: [], ignored: [] };
  const status: Status = { changed: [], entries: [], ...lists };
  // By path, since after `git rm --cached` a file is first deleted and then untracked.
  const changed = new Map<string, StatusEntry>();
  const renamedFrom: string[] = [];
  const queue = records(output).values();
  for (const record of queue) {
    const kind = record.charAt(0);
    if (FIELDS[kind] === undefined) continue;
    // Untracked files may come by the ten thousand, and skip the splitting.
    const fields = kind === "?" ? UNTRACKED_FIELDS : record.split(" ", FIELDS[kind]);
    const path = record.slice(kind === "?" ? 2 : fields.join(" ").length + 1);
    if (kind === "!") status.ignored.push(path.replace(/\/$/, ""));
    else if (path.endsWith("/")) status.nested.push(path.slice(0, -1));
    else changed.set(path, entryOf(path, fields));
    if (kind === "?") status.untracked.push(path);
    if (kind === "u") status.unmerged.push(path);
    if (fields[2] && /^S.(M|.U)/.test(fields[2])) status.dirtySubmodules.push(path);
    const origin = kind === "2" && queue.next().value;
    if (origin && fields[1]?.includes("R")) renamedFrom.push(origin);
  }
  const vacated = renamedFrom.filter((path) => !changed.has(path)).map((path) => ({
    path,
    staged: null,
    onDisk: false,
  }));
  return { ...status, changed: [...changed.keys()], entries: [...vacated, ...changed.values()] };
}

function entryOf(path: string, fields: string[]): StatusEntry {
  if (fields === UNTRACKED_FIELDS) return { path, staged: null, onDisk: true };
  const [kind, letters = ""] = fields;
  // An unmerged record has one more mode, and our side stands in for the index.
  const [mode, diskMode, id] = (kind === "u" ? [4, 6, 8] : [4, 5, 7]).map((index) => fields[index]);
  const staged = mode === NO_MODE ? null : `${mode} ${id}`;
  if (letters.endsWith(".")) return { path, staged, onDisk: false };
  if (diskMode === NO_MODE) return { path, staged: null, onDisk: false };
  return { path, staged: diskMode === SUBMODULE_MODE && mode !== diskMode ? null : staged, onDisk: true };
}
