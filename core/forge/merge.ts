// Merging a pull request, now or once GitHub allows it, and only at the commit that the user saw.

import type { MergeMethod, MergeOptions, MergeRequest, PullRequest } from "../../protocol/pull_requests.ts";
import { isAncestor } from "../git/commits.ts";
import { refuse } from "../worktrees/refuse.ts";
import { BRIEF_FETCH_MS, fetchFor } from "../worktrees/remotes.ts";
import type { ForgeServices } from "./dependencies.ts";
import type { Gh } from "./gh.ts";
import { disableAutoMerge, markReady, mergePullRequest } from "./mutations.ts";
import type { Project } from "./projects.ts";
import type { StatusNode } from "./status.ts";

const ALLOWED_BY = { squash: "squashMergeAllowed", merge: "mergeCommitAllowed", rebase: "rebaseMergeAllowed" } as const;

export function mergeOptions({ pullRequests, worktrees }: ForgeServices, id: string): Promise<MergeOptions> {
  return pullRequests.withCurrent(id, async ({ project, status: { head } }) => {
    const inspection = await worktrees.inspect(id);
    const { git, reading, worktree } = inspection;
    const hasUnseenCommits = !await isAncestor(git, head, reading.head);
    // So that the row offers Update.
    if (hasUnseenCommits) await fetchFor(inspection, BRIEF_FETCH_MS);
    const hasUnpushedWork = worktree.changedFiles > 0 || (!hasUnseenCommits && head !== reading.head);
    return { head, ...await readRules(pullRequests.gh, project), hasUnseenCommits, hasUnpushedWork };
  });
}

/** A request that is repeated after it has succeeded succeeds again. */
export function merge(services: ForgeServices, id: string, request: MergeRequest): Promise<PullRequest> {
  const { gh } = services.pullRequests;
  const { head, auto = false } = request;
  return change(services, id, async (project, node) => {
    const action = `merge #${node.number}`;
    if (node.headRefOid !== head) {
      const reason = `its last commit is now ${node.headRefOid.slice(0, 7)}, not ${head.slice(0, 7)}`;
      refuse(action, `${reason}. Review the new commits first`, "changed_since_review");
    }
    if (node.state === "MERGED") return node;
    if (node.state === "CLOSED") refuse(action, "it is closed");
    if (node.isDraft) refuse(action, "it is a draft. Mark it as ready first");
    const method = request.method ?? (await readRules(gh, project)).methods[0] ?? "squash";
    // Saved first, so that it holds if GitHub's answer is lost.
    if (auto) await services.pullRequests.amend(id, { autoMergeHead: head });
    return await mergePullRequest(gh, project, node, { method, auto });
  });
}

export function cancelAutoMerge(services: ForgeServices, id: string): Promise<PullRequest> {
  const { gh } = services.pullRequests;
  return change(services, id, (project, node) => node.autoMergeRequest ? disableAutoMerge(gh, project, node) : node);
}

export function readyForReview(services: ForgeServices, id: string): Promise<PullRequest> {
  const { gh } = services.pullRequests;
  return change(services, id, (project, node) => node.isDraft ? markReady(gh, project, node) : node);
}

function change(
  { pullRequests, worktrees }: ForgeServices,
  id: string,
  work: (project: Project, node: StatusNode) => StatusNode | Promise<StatusNode>,
): Promise<PullRequest> {
  return pullRequests.withCurrent(id, async ({ project }, node) => {
    const changed = await work(project, node);
    if (changed !== node) await pullRequests.save(worktrees.get(id), project, changed);
    return pullRequests.shown(id);
  });
}

async function readRules(
  gh: Gh,
  { host, owner, name }: Project,
): Promise<Pick<MergeOptions, "methods" | "canAutoMerge">> {
  const { repository } = await gh.graphql<{ repository: Record<string, boolean> }>(
    host,
    `read how ${owner}/${name} merges`,
    `query MergeRules($owner: String!, $name: String!) {
      repository(owner: $owner, name: $name) { autoMergeAllowed ${Object.values(ALLOWED_BY).join(" ")} }
    }`,
    { owner, name },
  );
  const methods = (Object.keys(ALLOWED_BY) as MergeMethod[]).filter((method) => repository[ALLOWED_BY[method]]);
  return { methods, canAutoMerge: repository.autoMergeAllowed === true };
}
