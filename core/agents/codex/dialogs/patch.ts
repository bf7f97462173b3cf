// The format in which Codex's model asks for edits.

const FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;

export function pathsIn(patch: string): string[] {
  return [...patch.matchAll(FILE)].map(([, path]) => path!.trim());
}

/** Each file's heading becomes a hunk's heading. */
export function patchAsDiff(patch: string): string {
  const lines = patch.trim().split("\n").filter((line) => !/^\*\*\* (Begin Patch|End Patch|End of File)/.test(line));
  return lines.map((line) => line.replace(/^\*\*\* /, "@@ ")).join("\n");
}
