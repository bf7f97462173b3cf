// The index on disk, one row a line. It is only a cache: whatever of it is missing or damaged is read again.

import { rename, writeFile } from "node:fs/promises";
import * as v from "valibot";
import type { TranscriptFile } from "./files.ts";
import type { Summary } from "./summary.ts";
import { Transcript } from "./transcript.ts";

/** Raise it when a summary is read differently, and every transcript is read anew. */
const VERSION = 1;
const ROWS_PER_WRITE = 200;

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
  function* batches(): Generator<string> {
    for (let start = 0; start < rows.length; start += ROWS_PER_WRITE) {
      const batch = rows.slice(start, start + ROWS_PER_WRITE);
      yield batch.map((row) => JSON.stringify({ version: VERSION, ...row }) + "\n").join("");
    }
  }
  await writeFile(`${path}.new`, batches(), { mode: 0o600 });
  await rename(`${path}.new`, path);
}
