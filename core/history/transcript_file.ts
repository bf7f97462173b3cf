// A transcript's place on disk, with what tells that it has changed.

export interface TranscriptFile {
  path: string;
  size: number;
  modifiedAt: number;
}

/** Undefined for whatever is not a regular file: opening a pipe would never return. */
export function fileAt(path: string): TranscriptFile | undefined {
  try {
    const { isFile, size, mtime } = Deno.statSync(path);
    return isFile ? { path, size, modifiedAt: mtime?.getTime() ?? 0 } : undefined;
  } catch {
    return undefined;
  }
}

export function isSameFile(a: TranscriptFile | undefined, b: TranscriptFile | undefined): boolean {
  return a?.path === b?.path && a?.size === b?.size && a?.modifiedAt === b?.modifiedAt;
}
