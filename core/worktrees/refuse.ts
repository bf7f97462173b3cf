// The one form in which an action on a worktree is refused.

import { Refusal } from "../platform/refusal.ts";

/** `action` is such as `land "fix-cart"`. */
export function refuse(action: string, reason: string, code?: string): never {
  throw new Refusal("conflict", `Cannot ${action}: ${reason}`, code);
}
