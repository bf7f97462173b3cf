// The oldest versions of the programs that Arboretum runs on and runs.

/** Git 2.39 is the first with `merge-tree --stdin`. */
export const OLDEST: Record<"deno" | "git" | "claude", string> = { deno: "2.9.6", git: "2.39", claude: "2.1.175" };

export function isOlder(version: string, other: string): boolean {
  return version.localeCompare(other, "en", { numeric: true }) < 0;
}
