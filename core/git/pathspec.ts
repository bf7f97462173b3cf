// Naming a few paths on git's command line.

import { hasRawBytes } from "./encoding.ts";

/** Git tries each one on every path, so with more it is quicker to ask about everything. */
const MAX_PATHS = 200;

/** Matches these paths and whatever lies under them. Undefined if they are too many, or cannot be arguments. */
export function literalPathspec(paths: string[]): string[] | undefined {
  return paths.length > MAX_PATHS || paths.some(hasRawBytes) ? undefined : paths.map((path) => `:(literal)${path}`);
}
