// Tasks as the command line names them: by a branch, by the start of an id, or by the directory that it is run in.

import { isWithin } from "../../core/platform/paths.ts";
import { Refusal } from "../../core/platform/refusal.ts";
import type { Api } from "../../protocol/rest.ts";
import { connect } from "../control.ts";
import { listWork, type PlacedWorktree, shortId } from "../sessions.ts";

export const TASK_HELP = "its branch, repository/branch, or the start of its worktree's id";

export function nameOf({ repo, branch, path }: PlacedWorktree): string {
  return branch ? `${repo}/${branch}` : path;
}

/** With no name, the one task is the worktree that holds the current directory. */
export async function connectToTasks(
  dataDir: string,
  names: (string | undefined)[],
): Promise<{ api: Api; tasks: [PlacedWorktree, ...PlacedWorktree[]] }> {
  const cwd = Deno.cwd();
  const api = await connect(dataDir);
  const { worktrees } = await listWork(api);
  const [first = holding(worktrees, cwd), ...rest] = names.flatMap((name) =>
    name === undefined ? [] : named(worktrees, name)
  );
  return { api, tasks: [first, ...rest] };
}

function holding(worktrees: PlacedWorktree[], cwd: string): PlacedWorktree {
  const [deepest] = worktrees.filter(({ path }) => isWithin(cwd, path)).sort((a, b) => b.path.length - a.path.length);
  if (deepest) return deepest;
  throw new Refusal("not_found", `"${cwd}" is in no worktree that Arboretum knows. Name a task by its branch`);
}

export function named(worktrees: PlacedWorktree[], name: string): PlacedWorktree {
  const onBranch = worktrees.filter((it) => [it.name, it.branch, nameOf(it)].includes(name));
  const fits = onBranch.length > 0 ? onBranch : worktrees.filter(({ id }) => name !== "" && id.startsWith(name));
  if (fits.length === 1) return fits[0]!;
  if (fits.length === 0) throw new Refusal("not_found", `No worktree has the branch or id "${name}"`);
  const choices = fits.map((it) => `\n  ${shortId(it.id)}  ${nameOf(it)}`).join("");
  throw new Refusal("conflict", `"${name}" fits ${fits.length} worktrees. Name one of these:${choices}`);
}
