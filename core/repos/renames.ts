// Keeps what is stored under a branch's name in step with a rename of that branch.

import type { Refs } from "../git/refs.ts";
import type { Store } from "../platform/store/store.ts";
import type { WorktreeRecord } from "./records.ts";

type Kept = Partial<WorktreeRecord>;
type Rename = NonNullable<WorktreeRecord["renaming"]>;

/** The name that a worktree's branch has now, if it was called `branch` at the time `at`. */
export function branchSince({ renames = [] }: Kept = {}, branch: string, at: number): string {
  return renames.reduce((name, it) => it.at >= at && it.from === name ? it.to : name, branch);
}

/** The name that `branch` had before any rename. Scripts and browsers keep data under it. */
export function firstBranch({ renames = [] }: Kept = {}, branch: string | null): string | null {
  return renames.reduceRight((name, it) => it.to === name ? it.from : name, branch);
}

/**
 * Finishes each journalled rename that git has made, and drops any other. It runs before worktrees are read, because a
 * task whose base seems deleted would move on to another base. It can be cut short and run again.
 */
export async function settleRenames(store: Store, repoId: string, refs: Refs): Promise<void> {
  const records = store.table<WorktreeRecord>("worktrees");
  for (const [id, { renaming, repoId: owner }] of records.entries()) {
    if (!renaming || owner !== repoId) continue;
    const isMade = refs.local(renaming.to) && !refs.local(renaming.from);
    const others = isMade ? renameReferences(store, repoId, renaming) : [];
    const { renaming: _settled, ...record } = records.get(id)!;
    const work = record.work?.branch === renaming.from ? { ...record.work, branch: renaming.to } : record.work;
    const own = isMade ? { name: undefined, work, renames: [...record.renames ?? [], renaming] } : {};
    // Writes complete in order, so the journal is the last to go.
    await Promise.all([...others, records.keep(id, { ...record, ...own })]);
  }
}

/** Git has renamed the branch already, so readers see these changes even if the disk is full. */
function renameReferences(store: Store, repoId: string, rename: Rename): Promise<void>[] {
  const update = <Row>(name: string, change: (row: Row) => Row | false): Promise<void>[] => {
    const table = store.table<Row>(name);
    return table.entries().flatMap(([id, row]) => {
      const changed = change(row);
      return changed ? [table.keep(id, changed)] : [];
    });
  };
  const { from, to } = rename;
  const refers = (it: Kept): boolean =>
    it.repoId === repoId && [it.base, it.nextBase, it.landing?.target, it.waiting?.after?.name].includes(from);
  return [
    ...update<Kept>("worktrees", (it) => refers(it) && withRenamed(it, rename)),
    ...update<{ kept: Kept }>("trash", (it) => refers(it.kept) && { ...it, kept: withRenamed(it.kept, rename) }),
    ...update<{ repoId: string; target: string; move?: { target: string } }>(
      "landings",
      (it) =>
        it.repoId === repoId && it.target === from &&
        { ...it, target: to, move: it.move && { ...it.move, target: to } },
    ),
  ];
}

function withRenamed(record: Kept, { from, to }: Rename): Kept {
  const { base, nextBase, landing, waiting } = record;
  return {
    ...record,
    ...base === from && { base: to },
    ...nextBase === from && { nextBase: to },
    ...landing?.target === from && { landing: { ...landing, target: to } },
    ...waiting?.after?.name === from && { waiting: { ...waiting, after: { ...waiting.after, name: to } } },
  };
}
