// What happened while the user was away.

export type AbsenceLine = "landed" | "finished" | "failed";

/** Each line names its tasks or sessions, such as "shop / fix-cart". */
export interface AbsenceSummary extends Record<AbsenceLine, string[]> {
  /** When a page was last looked at, on any device. */
  since: number;
}
