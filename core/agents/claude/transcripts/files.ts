// Where Claude Code keeps transcripts: `projects/<folder>/<id>.jsonl`, and a session's subagents in a folder beside it.

import { readdir, readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { type Fields, parseRecord } from "../../../history/records.ts";

/** Nothing that could leave a folder or pass for a flag. Old versions kept `agent-*` files among the sessions. */
const ID = /^(?!agent-)\w[\w-]{0,99}$/;
/** A blocking stat costs a tenth of an awaited one, and this many take about a millisecond. */
const STATS_PER_TURN = 100;

export interface TranscriptFile {
  path: string;
  size: number;
  modifiedAt: number;
}

/** Undefined for whatever is not a regular file: opening a pipe would never return. */
export function fileAt(path: string): TranscriptFile | undefined {
  try {
    const { isFile, size, mtime } = Deno.statSync(path);
    return isFile ? { path, size, modifiedAt: mtime?.getTime() ?? 0 } : undefined;
  } catch {
    return undefined;
  }
}

export function isSameFile(a: TranscriptFile | undefined, b: TranscriptFile | undefined): boolean {
  return a?.path === b?.path && a?.size === b?.size && a?.modifiedAt === b?.modifiedAt;
}

/** By `claudeSessionId`. */
export async function allTranscripts(projectsDir: string): Promise<Map<string, TranscriptFile>> {
  const files = new Map<string, TranscriptFile>();
  let stats = 0;
  for (const folder of await pathsIn(projectsDir)) {
    for (const path of await pathsIn(folder, ".jsonl")) {
      if (++stats % STATS_PER_TURN === 0) await setImmediate();
      const id = basename(path, ".jsonl");
      const file = ID.test(id) && fuller(files.get(id), fileAt(path));
      if (file) files.set(id, file);
    }
  }
  return files;
}

/** A folder's name cannot be worked out from a session, so each is tried. */
export async function findTranscript(projectsDir: string, id: string): Promise<TranscriptFile | undefined> {
  if (!ID.test(id)) return undefined;
  const folders = await pathsIn(projectsDir);
  return folders.map((folder) => fileAt(join(folder, `${id}.jsonl`))).reduce(fuller, undefined);
}

/** Newest first. */
export async function subagentsOf(session: TranscriptFile): Promise<TranscriptFile[]> {
  const paths = await pathsIn(subagentsDir(session), ".jsonl");
  return paths.flatMap((path) => fileAt(path) ?? []).sort((a, b) => b.modifiedAt - a.modifiedAt);
}

/** `id` is the agent's own, or that of the tool call that started it, which is all that is known while it runs. */
export async function findSubagent(session: TranscriptFile, id: string): Promise<TranscriptFile | undefined> {
  if (!ID.test(id)) return undefined;
  const named = fileAt(join(subagentsDir(session), `agent-${id}.jsonl`));
  if (named) return named;
  for (const file of await subagentsOf(session)) {
    if ((await metaOf(file)).toolUseId === id) return file;
  }
}

/** What Claude Code notes of a subagent beside its transcript. */
export async function metaOf({ path }: TranscriptFile): Promise<Fields> {
  return parseRecord(await readFile(path.replace(/\.jsonl$/, ".meta.json"), "utf8").catch(() => "")) ?? {};
}

function subagentsDir(session: TranscriptFile): string {
  return join(session.path.replace(/\.jsonl$/, ""), "subagents");
}

/** Of two copies of a conversation, the one that went on for longer. */
function fuller(a: TranscriptFile | undefined, b: TranscriptFile | undefined): TranscriptFile | undefined {
  return a && b ? (b.size > a.size ? b : a) : a ?? b;
}

/** A folder that is missing or unreadable holds nothing. */
async function pathsIn(folder: string, suffix = ""): Promise<string[]> {
  const names = await readdir(folder).catch(() => []);
  return names.filter((name) => name.endsWith(suffix)).map((name) => `${folder}/${name}`);
}
