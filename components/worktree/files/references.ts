// Which file of a worktree a path in a text means.

import { pathInWorktree } from "../../../protocol/files.ts";

const LINE_SUFFIX = /:(\d+)(?:[:-]\d+)?$|#(?:L(\d+))?[^/]*$/;
/** A URL, or a path from a home folder. */
const ELSEWHERE = /^([a-z][\w+.-]*:|~)/i;

/** `root` is the worktree's absolute path, and `from` that of the folder in which a relative path is read. */
export function resolveReference(
  reference: string,
  { root, from }: { root: string; from: string },
): { file: string; line?: number } | undefined {
  const [, afterColon, afterHash] = LINE_SUFFIX.exec(reference) ?? [];
  const path = reference.replace(LINE_SUFFIX, "");
  const absolute = path.startsWith("/") ? path : `${from}/${path}`;
  if (path === "" || ELSEWHERE.test(path) || !absolute.startsWith(`${root}/`)) return undefined;
  const file = pathInWorktree(absolute.slice(root.length));
  return file === undefined ? undefined : { file, line: Number(afterColon ?? afterHash) || undefined };
}
