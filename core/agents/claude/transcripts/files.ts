// Where Claude Code keeps transcripts: `projects/<folder>/<id>.jsonl`, and a session's subagents in a folder beside it.

import { readdir, readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { type Fields, parseRecord } from "../../../history/records.ts";
import { fileAt, type TranscriptFile } from "../../../history/transcript_file.ts";

/** Nothing that could leave a folder or pass for a flag. Old versions kept `agent-*` files among the sessions. */
const ID = /^(?!agent-)\w[\w-]{0,99}$/;
/** A blocking stat costs a tenth of an awaited one, and this many take about a millisecond. */
const STATS_PER_TURN = 100;

/** By `claudeSessionId`. */
export async function allTranscripts(configDirs: string[]): Promise<Map<string, TranscriptFile>> {
  const files = new Map<string, TranscriptFile>();
  let stats = 0;
  for (const folder of await projectFolders(configDirs)) {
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
export async function findTranscript(configDirs: string[], id: string): Promise<TranscriptFile | undefined> {
  if (!ID.test(id)) return undefined;
  const folders = await projectFolders(configDirs);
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

export function isSubagentTranscript(path: string): boolean {
  return basename(path).startsWith("agent-");
}

/** The folder of Claude Code's own files that a conversation's transcript lies in. */
export function configDirOf(transcriptPath: string): string | undefined {
  return transcriptPath.match(/^(\/.+)\/projects\/[^/]+\/[^/]+\.jsonl$/)?.[1];
}

async function projectFolders(configDirs: string[]): Promise<string[]> {
  return (await Promise.all(configDirs.map((directory) => pathsIn(join(directory, "projects"))))).flat();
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
