// The oldest and the tested versions of the programs that Arboretum runs on and runs.

/** Git 2.39 is the first with `merge-tree --stdin`. Claude Code must report its status in its registry file. */
export const OLDEST: Record<"deno" | "git" | "claude", string> = { deno: "2.9.6", git: "2.39", claude: "2.1.119" };

/** The first and last rows of the table in docs/claude-code.md. */
export const TESTED_CLAUDE: Record<"oldest" | "newest", string> = { oldest: "2.1.126", newest: "2.1.358" };

export function isOlder(version: string, other: string): boolean {
  return version.localeCompare(other, "en", { numeric: true }) < 0;
}
