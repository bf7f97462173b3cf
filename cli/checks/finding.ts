// What one of the doctor's checks finds.

import { messageOf } from "../../core/platform/refusal.ts";

export interface Verdict {
  /** After `warn` Arboretum works, but not all of it. */
  status: "ok" | "warn" | "fail";
  detail: string;
  fix?: string;
}

export interface Finding extends Verdict {
  name: string;
}

export const ok = (detail: string): Verdict => ({ status: "ok", detail });
export const warn = (detail: string, fix: string): Verdict => ({ status: "warn", detail, fix });
export const fail = (detail: string, fix: string): Verdict => ({ status: "fail", detail, fix });

/** For `catch`: the error is the detail. */
export function failWith(fix: string): (error: unknown) => Verdict {
  return (error) => fail(messageOf(error), fix);
}
