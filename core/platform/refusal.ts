// The error for whatever the user can act on. Any other error is a bug.

export type RefusalKind =
  | "invalid"
  | "unauthenticated"
  | "forbidden"
  | "not_found"
  | "conflict"
  | "too_large"
  | "rate_limited"
  | "unavailable";

export class Refusal extends Error {
  /**
   * @param message Names the action, quotes the value and gives the reason.
   * @param code What a program tells it apart by.
   */
  constructor(readonly kind: RefusalKind, message: string, readonly code: string = kind) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
