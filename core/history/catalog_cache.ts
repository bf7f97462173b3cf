// The index on disk, one row a line. It is only a cache: whatever of it is missing or damaged is read again.

import * as v from "valibot";
import { writeFileAtomic } from "../platform/atomic_write.ts";
import type { TranscriptFile } from "./transcript_file.ts";
import type { Summary } from "./summary.ts";
import { Transcript } from "./transcript.ts";

/** Raise it when a summary is read differently, and every transcript is read anew. */
const VERSION = 2;

export interface Row {
  id: string;
  file: TranscriptFile;
  summary?: Summary;
  isUnreadable?: boolean;
}

const SavedRow = v.object({
  version: v.literal(VERSION),
  id: v.string(),
  file: v.object({ path: v.string(), size: v.number(), modifiedAt: v.number() }),
  summary: v.optional(v.object({
    ...v.entriesFromList(["cwd", "customTitle", "aiTitle", "firstPrompt", "lastPrompt", "gitBranch"], v.string()),
    startedAt: v.number(),
    updatedAt: v.number(),
  })),
});

/** Adds the saved rows that `rows` lacks. */
export async function loadRows(path: string, rows: Map<string, Row>): Promise<void> {
  try {
    using cache = await Transcript.open(path);
    for await (const line of cache.linesFrom(0)) {
      const row = await cache.record(line);
      if (v.is(SavedRow, row) && !rows.has(row.id)) rows.set(row.id, row);
    }
  } catch {
    // There is none on the first start.
  }
}

export async function saveRows(path: string, rows: Row[]): Promise<void> {
  const lines = rows.map((row) => JSON.stringify({ version: VERSION, ...row }) + "\n");
  await writeFileAtomic(path, lines.join(""), { mode: 0o600 });
}
