// What is new in an agent's report of its usage, given its last.

import { isDeepStrictEqual } from "node:util";
import type { StatusReported } from "../agents/adapter.ts";
import type { StatusRecord } from "./session_rows.ts";

export interface StatusNews {
  record: StatusRecord;
  /** Those that come from a reply since the last report. An idle agent repeats old ones, as when its model is changed. */
  windows: StatusReported["windows"];
  billedUsd: number;
}

export function newsIn({ type: _, ...report }: StatusReported, last: StatusRecord = {}): StatusNews {
  const { costUsd = 0, isBilled } = report;
  const addedUsd = Math.max(0, costUsd - (last.costUsd ?? costUsd));
  const isSubscribed = report.windows.length > 0;
  // Until the first reply, it is not known who pays.
  const isUndecided = !isBilled && !isSubscribed && addedUsd > 0;
  const billedUsd = isBilled ? addedUsd : 0;
  return {
    record: {
      ...report,
      costUsd: isUndecided ? last.costUsd : costUsd,
      isBilled: !isSubscribed && (billedUsd > 0 || last.isBilled),
    },
    windows: report.windows.filter((it) => addedUsd > 0 || !last.windows?.some((old) => isDeepStrictEqual(old, it))),
    billedUsd,
  };
}
