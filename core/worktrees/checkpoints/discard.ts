// Discard: one file, or one hunk of it, as it is in the merge base.

import type { DiffLine } from "../../../protocol/changes.ts";
import type { Discard, HunkRef, Restored } from "../../../protocol/turns.ts";
import type { Checkpoint } from "../../git/checkpoint.ts";
import { objectOf } from "../../git/diff.ts";
import { diffBlobs } from "../../git/patch.ts";
import type { Git } from "../../git/run.ts";
import { SUBMODULE_MODE } from "../../git/status.ts";
import { changedEntries, type EntryChange, objectIdOf, treeWith } from "../../git/tree_entries.ts";
import { Refusal } from "../../platform/refusal.ts";
import { refuse } from "../refuse.ts";
import type { Inspection } from "../worktrees.ts";
import type { Checkpoints } from "./checkpoints.ts";
import type { Undos } from "./undos.ts";

export function discard(
  { checkpoints, undos }: { checkpoints: Checkpoints; undos: Undos },
  worktreeId: string,
  request: Discard,
): Promise<Restored> {
  const { path, hunk } = request;
  return undos.perform(worktreeId, "discard changes in", async (inspection, now) => {
    const { git } = inspection;
    const changes = await changesFor(inspection, now, request);
    const paths = [...new Set([path, ...changes.map((change) => change.path)])];
    // A hunk leaves the index alone, unless the index holds the very file that the hunk was taken from.
    const isPartlyStaged = hunk && (await changedEntries(git, now.index, now.files)).some((it) => it.path === path);
    const treeOf = (tree: string): Promise<string> => treeWith(git, checkpoints.directory, tree, changes);
    const target: Checkpoint = {
      ...now,
      files: await treeOf(now.files),
      index: isPartlyStaged ? now.index : await treeOf(now.index),
      intended: now.intended.filter((it) => !paths.includes(it)),
      verbatim: [],
    };
    return { kind: "discard", summary: `Discarded ${hunk ? "a hunk of" : "the changes to"} ${path}`, paths, target };
  });
}

/** A file that was renamed goes back to its old name. */
async function changesFor(inspection: Inspection, now: Checkpoint, { path, hunk }: Discard): Promise<EntryChange[]> {
  const { git, tracker: { state: { scratch } }, reading: { fork, files } } = inspection;
  const file = files.find((it) => it.path === path);
  const all = await changedEntries(scratch.git, now.files, fork);
  const [own, renamed] = [path, file?.oldPath].map((name) => all.find((it) => it.path === name));
  const isUncovered = now.nested.includes(path) || now.leftOut.some(([it]) => it === path);
  if (!own && isUncovered) return [];
  if (!own) throw new Refusal("not_found", `Cannot discard "${path}": it has no changes`);

  const [present, base] = [own.from, (renamed ?? own).to];
  const isAsSeen = file?.version === hunk?.version &&
    (!present || objectIdOf(present).startsWith(objectOf(file?.version ?? "", "new") ?? "none"));
  if (hunk && !isAsSeen) {
    refuse(`discard that hunk of "${path}"`, "the file has changed since. Look at it again", "changed_since_review");
  }
  if (hunk && present?.startsWith("100") && base?.startsWith("100")) {
    const text = await withoutHunk(scratch.diffGit, objectIdOf(base), objectIdOf(present), hunk);
    return [{ ...own, to: present.replace(objectIdOf(present), await storeBlob(git, text)) }];
  }

  // Where there are several merge bases, their merged files are only in the scratch store.
  const blob = base && !base.startsWith(SUBMODULE_MODE) && objectIdOf(base);
  if (blob && await git.ask(["cat-file", "-e", blob]) === undefined) {
    await storeBlob(git, await scratch.git.run(["cat-file", "blob", blob]));
  }
  return renamed ? [own, renamed] : [own];
}

function storeBlob(git: Git, input: string): Promise<string> {
  return git.line(["hash-object", "-w", "--no-filters", "--stdin"], { input });
}

async function withoutHunk(git: Git, base: string, present: string, { side, line }: HunkRef): Promise<string> {
  const hunks: DiffLine[][] = [];
  for (const it of await diffBlobs(git, base, present, { contextLines: 3 })) {
    if (it.kind === "hunk") hunks.push([]);
    else hunks.at(-1)?.push(it);
  }
  const hunk = hunks.find((lines) => lines.some((it) => it[side] === line));
  if (!hunk) throw new Refusal("invalid", `Cannot discard that hunk: none holds line ${line} of the ${side} file`);

  const linesOf = async (blob: string): Promise<string[]> =>
    (await git.run(["cat-file", "blob", blob])).split(/(?<=\n)/);
  const [oldLines, newLines] = await Promise.all([linesOf(base), linesOf(present)]);
  const restored = hunk.flatMap(({ old }) => old === null ? [] : oldLines[old - 1] ?? []);
  const replaced = hunk.flatMap((it) => it.new ?? []);
  const start = (replaced[0] ?? 1) - 1;
  return [newLines.slice(0, start), restored, newLines.slice(start + replaced.length)].flat().join("");
}
