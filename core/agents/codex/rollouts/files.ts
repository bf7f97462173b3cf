// Where Codex keeps a conversation: `sessions/<year>/<month>/<day>/rollout-<time>-<id>.jsonl`, by the local date.

import { readdir } from "node:fs/promises";
import { basename, join } from "node:path";
import { fileAt, type TranscriptFile } from "../../../history/transcript_file.ts";

const NAME = /^rollout-[\dT-]{19}-([\da-f-]{36})\.jsonl$/;
const DAY_MS = 24 * 3_600_000;

export function idOfRollout(path: string): string | undefined {
  return NAME.exec(basename(path))?.[1];
}

export async function allRollouts(codexHome: string): Promise<Map<string, TranscriptFile>> {
  const root = join(codexHome, "sessions");
  const names = await readdir(root, { recursive: true }).catch(() => []);
  return new Map(names.flatMap((name): [string, TranscriptFile][] => {
    const id = idOfRollout(name);
    const file = id && fileAt(join(root, name));
    return id && file ? [[id, file]] : [];
  }));
}

/** An id is a UUID of version 7, which starts with its time. So only that day is searched, in any time zone. */
export async function findRollout(codexHome: string, startOfId: string): Promise<string | undefined> {
  const [, high, low] = /^([\da-f]{8})-([\da-f]{4})-7[\da-f-]+$/.exec(startOfId) ?? [];
  if (!high) return undefined;
  for (const days of [0, -1, 1]) {
    const date = new Date(parseInt(high + low, 16) + days * DAY_MS).toISOString().split("T")[0]!;
    const folder = join(codexHome, "sessions", ...date.split("-"));
    const name = (await readdir(folder).catch(() => [])).find((it) => idOfRollout(it)?.startsWith(startOfId));
    if (name) return join(folder, name);
  }
}
