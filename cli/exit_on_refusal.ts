// How a refusal ends a command: with its message, and no stack.

import { Refusal } from "../core/platform/refusal.ts";
import { ApiError } from "../protocol/rest.ts";
import { makeVisible } from "../protocol/visible.ts";

/** Any other error is a bug, and is thrown again. */
export function exitOnRefusal(error: unknown): never {
  if (!(error instanceof Refusal || error instanceof ApiError)) throw error;
  console.error(`arboretum: ${makeVisible(error.message)}`);
  Deno.exit(1);
}
