// Making a merged pull request count as landed, however its merge was edited.

import { mergeBase } from "../git/commits.ts";
import { resolveCommit } from "../git/refs.ts";
import type { Git } from "../git/run.ts";
import type { Dependencies } from "../worktrees/dependencies.ts";
import { BRIEF_FETCH_MS, PATIENT_FETCH_MS, tryFetch } from "../worktrees/remotes.ts";
import { isSameProject, type Project } from "./projects.ts";
import type { StatusNode } from "./status.ts";

export async function recordMerge(
  { repos, worktrees }: Dependencies,
  id: string,
  project: Project,
  { number, headRefOid, mergeCommit }: StatusNode,
  projects: Map<string, Project>,
): Promise<void> {
  const { repoId, path } = worktrees.get(id);
  const tracker = repos.tracker(repoId);
  const remote = projects.entries().find(([, it]) => isSameProject(it, project))?.[0] ?? null;
  await tryFetch(tracker, [remote], PATIENT_FETCH_MS);
  // Others may have added commits, on a branch that is deleted by now.
  if (remote) await fetchHead(tracker.git, remote, { number, headRefOid }, BRIEF_FETCH_MS).catch(() => {});
  const shared = await mergeBase(tracker.git.at(path), "HEAD", [headRefOid]) ??
    tracker.state.refs.pushed(worktrees.get(id).branch)?.commit;
  const heads = [...new Set([headRefOid, shared ?? headRefOid])];
  await worktrees.amend(id, { merged: { heads, result: mergeCommit?.oid ?? null } });
  await tracker.refresh();
}

/** Gets a pull request's commits, and makes no branch for them. */
export async function fetchHead(
  git: Git,
  remote: string,
  { number, headRefOid }: Pick<StatusNode, "number" | "headRefOid">,
  limitMs: number,
): Promise<void> {
  if (await resolveCommit(git, headRefOid)) return;
  const options = ["--quiet", "--no-write-fetch-head", "--no-auto-gc", "--no-tags", "--no-recurse-submodules"];
  await git.run(["fetch", ...options, "--", remote, `refs/pull/${number}/head`], { slow: true, limitMs });
}
