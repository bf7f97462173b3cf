// A worktree's files and folders as they are on disk.

export interface FolderEntry {
  name: string;
  kind: "folder" | "file" | "symlink";
}

export interface Folder {
  kind: "folder";
  /** Folders first, and then by name. */
  entries: FolderEntry[];
  /** How many more there are. */
  omitted: number;
}

export interface TextFile {
  kind: "text";
  text: string;
  /** What a comment on it names as its `blob`. */
  blob: string;
}

export interface OtherFile {
  /** A `large` one is too large to show, whatever it holds. */
  kind: "picture" | "binary" | "large";
  bytes: number;
  /** Differs whenever the file does. */
  stamp: string;
}

/** The result of `GET /worktrees/:id/files`. `path` is where it really is, once links have been followed. */
export type WorktreeFile = { path: string } & (Folder | TextFile | OtherFile);

/**
 * The path from the worktree's root that `reference` names, when it is read in `folder`, another such path.
 * Undefined if it leads out of the worktree, or into git's own files.
 */
export function pathInWorktree(reference: string, folder = ""): string | undefined {
  const names: string[] = [];
  for (const name of `${folder}/${reference}`.split("/")) {
    if (name === "" || name === ".") continue;
    if (name !== "..") names.push(name);
    else if (names.pop() === undefined) return undefined;
  }
  return names.some((name) => name.toLowerCase() === ".git") ? undefined : names.join("/");
}
